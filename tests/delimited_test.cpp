

#include "support.hpp"

namespace {

tmap::Table table_from(const std::string& text, const tmap::TableOptions& options = {}) {
  return tmap::read_table(tmap::Input{"in.txt", text}, options);
}

tmap::Metadata metadata_from(const std::string& text) {
  return tmap::read_metadata(tmap::Input{"in.txt", text});
}

std::string table_error(const std::string& text) {
  return complaint<tmap::FileError>([&] { return table_from(text); });
}

}  // namespace

TEST_CASE("a table reads the same however it was saved") {
  const std::string clean = "sample\tx\ty\na\t1\t2.5\nb\t0\t4\nc\t5\t6\n";
  for (const std::string& text :
       Names{clean, "\xEF\xBB\xBF" + clean, "id,x,y\r\na,1,2.5\r\nb,0,4\r\nc,5,6",
             "id,x,y\ra,1,2.5\rb,0,4\rc,5,6\r", "id\tx\ty\na\t1\t2.5\t\nb\t0\t4\t\t\nc\t5\t6\t\n",
             "name\tx\ty\na\t1\t2.5\t\nb\t0\t4\t\nc\t5\t6\t\n", "x\ty\na\t1\t2.5\nb\t0\t4\nc\t5\t6\n",
             "\"x\" \"y\"\n\"a\" 1 2.5\n\"b\" 0 4\n\"c\" 5 6\n",
             "\"\";\"x\";\"y\"\n\"a\";1;2,5\n\"b\";0;4\n\"c\";5;6\n",
             "Counts by genus,,\n,,\nid,x,y\n\na, 1 ,\"2.5\"\n,,\nb,0.0,4e0\nc,5,6\n,,\n",
             ",id,x,y,\n,a,1,2.5,\n,b,0,4,\n,c,5,6,\n",
             "# made by a script\n#name,x,y\na,1,2.5\n# b is odd\nb,0,4\nc,5,6\n",
             "# From biom\n#OTU ID\ta\tb\tc\ttaxonomy\nx\t1\t0\t5\tk__A; p__B\ny\t2.5\t4\t6\tk__A\n"}) {
    INFO(text);
    CHECK(text_of(table_from(text)) == clean);
  }
}

TEST_CASE("the orientation comes from the option, the format or known ids") {
  const std::string text = "name,a,b\nx,1,2\n";
  CHECK(table_from(text).samples() == Names{"x"});
  CHECK(table_from(text, {.known_samples = {"b", "z"}}).samples() == Names{"a", "b"});
  CHECK(table_from(text, {tmap::SamplesIn::columns}).samples() == Names{"a", "b"});
  CHECK(table_from(text, {tmap::SamplesIn::rows, {"a", "b"}}).samples() == Names{"x"});
  CHECK(table_from("#OTU ID,x,y\na,1,2\n", {.known_samples = {"a"}}).samples() == Names{"a"});
}

TEST_CASE("numbers as ids on both sides do not turn a table round") {
  const std::string text = ",1,2\n1,5,6\n2,7,8\n3,9,9\n4,1,1\n";
  CHECK(table_from(text, {.known_samples = {"1", "2", "3"}}).sample_count() == 4);
  CHECK(table_from("sample" + text, {.known_samples = {"1", "2"}}).sample_count() == 4);
  check_mentions(complaint([&] { return table_from(text, {.known_samples = {"1", "2"}}); }),
                 {"--samples-in"});
  check_mentions(table_error(",sample_id,x\n0,1001,5\n"), {"'sample_id'", "counted as data"});
}

TEST_CASE("the header is found below titles, and behind a hash") {
  for (const std::string& top :
       Names{"#Name\tage\tnote\n", "# Sample\tage\tnote\n", "Study X\t2020\t\nsample\tage\tnote\n",
             "\tClinical\tOther\nid\tage\tnote\n"})
    CHECK(metadata_from(top + "a\tyoung\t\nb\told\tx\n").column("age").cells == Names{"young", "old"});
  CHECK(metadata_from("SampleID\tage\na\ta\t1\nb\tb\t2\n").column("age").cells == Names{"1", "2"});
  std::string late = "age\tnote\n";
  for (int i = 0; i < 50; ++i) late += "s" + std::to_string(i) + "\t7\t\n";
  CHECK(metadata_from(late + "last\t7\tx\n").column("age").cells == Names(51, "7"));
  CHECK(table_from("id,x\n# 1,5\nb,6\n").samples() == Names{"# 1", "b"});
  CHECK(table_from("id,x,y\na,150,1.125\nb,0,3\n")(0, 1) == 1.125);
  check_mentions(complaint([] { return metadata_from("id,age,pet\na,1,\"\nb,2,cat\nc,3,\"\n"); }),
                 {"line 2", "quote"});
}

TEST_CASE("ids stay text, and are written back unchanged") {
  const std::string text = "sample\tx\n001\t1\n1\t2\n10317.10\t3\n10317.1\t4\nNA\t5\n#7\t6\n-3\t7\n";
  CHECK(text_of(table_from(text)) == text);
}

TEST_CASE("names survive writing and reading, and a spreadsheet runs none") {
  const Names names{"=1+1", "'=x", "@home", "a\tb", "say \"hi\"", "two\nlines", "体重", "a, b; c"};
  const tmap::Table table(random_normals(8, 8, 1), names, names);
  const std::string text = text_of(table);
  check_mentions(text, {"\t'=1+1\t", "\n'@home\t"});
  const tmap::Table again = table_from(text);
  CHECK(again.samples() == names);
  CHECK(again.features() == names);
  CHECK(again.to_dense() == table.to_dense());
}

TEST_CASE("a bad table gives the file, the place and the cure") {
  check_mentions(table_error(""), {"in.txt", "empty"});
  check_mentions(table_error("id,x\n"), {"in.txt", "no rows"});
  check_mentions(table_error("just\nwords\n"), {"in.txt", "no header"});
  check_mentions(table_error("id,x,y\na,1,2\nb,3,four\n"), {"in.txt, line 3", "'b'", "'y'", "'four'"});
  check_mentions(table_error("id,x,y\na,1,2\nb,,4\n"), {"line 3", "'x'", "empty"});
  check_mentions(table_error("id,x,y\na,1,2\nb,3"), {"line 3", "cut off"});
  check_mentions(table_error("id,x,y\na,1,2\nb,3,4,5\n"), {"line 3", "4 cells", "3"});
  check_mentions(table_error("id,x\na,1\nb,2\na,3\n"), {"line 4", "'a'", "line 2"});
  check_mentions(table_error("id,x,x\na,1,2\n"), {"line 1", "columns 2 and 3"});
  check_mentions(table_error("id,x\na,1\n,2\n"), {"line 3", "no id"});
  check_mentions(table_error("id,x\na,1\nb,2\nTotal,3\n"), {"line 4", "'Total'"});
  check_mentions(table_error("id,x\na,1\n\"b,2\nc,3\n"), {"line 3", "quote"});
  check_mentions(table_error("id\tx\na\t12\nb\t1,234\n"), {"line 3", "'1,234'", "thousands"});
  check_mentions(table_error("id\tx\ty\na\t954\t310\nb\t1.234\t128\n"), {"line 3", "'1.234'", "thousands"});
  check_mentions(table_error("x,sample-id\n1,a\n"), {"'sample-id'", "first column"});
  check_mentions(table_error("id;x\na;12\nb;1.234\n"), {"line 3", "'1.234'", "thousands"});
  check_mentions(table_error("id,x\ncaf\xE9,1\n"), {"line 2", "UTF-8"});
  check_mentions(table_error(std::string("i\0d\0,\0x\0", 8)), {"line 1", "UTF-8"});
  check_mentions(complaint([] { return tmap::read_table("no-such-file.csv"); }),
                 {"no-such-file.csv", "cannot be read"});
}

TEST_CASE("QIIME 2's types row keeps codes as labels") {
  const tmap::Metadata metadata =
      metadata_from("#SampleID\tcode\n#q2:types\tcategorical\na\t00001\nb\t00002\n");
  CHECK(metadata.samples == Names{"a", "b"});
  CHECK(metadata.column("code").cells == Names{"00001", "00002"});
  CHECK(tmap::encode(metadata, metadata.samples, {.min_level_size = 1}).contains("code=00001"));
}

TEST_CASE("metadata columns do not shift") {
  for (const std::string& text : Names{"id\tsex\tage\na\tF\t1\t\nb\tM\t\t\n", "sex\tage\na\tF\t1\nb\tM\t\n",
                                       "id,sex,age\na,F,1\nb,M\n"}) {
    CHECK(metadata_from(text).column("sex").cells == Names{"F", "M"});
    CHECK(metadata_from(text).column("age").cells == Names{"1", ""});
  }
  CHECK(metadata_from("group\na\tx\nb\ty\n").column("group").cells == Names{"x", "y"});
  CHECK(metadata_from("id\tpet\na\t\"Big\" dog\n").column("pet").cells == Names{"\"Big\" dog"});
  check_mentions(complaint([] { return metadata_from("id\tpet\na\tdog\nb\t\"\nc\t\"\n"); }),
                 {"line 3", "quote"});
}

TEST_CASE("a distance matrix is joined to itself by id") {
  const auto read = [](const std::string& text) { return tmap::read_distances(tmap::Input{"in.txt", text}); };
  CHECK(read("\tb\ta\na\t2\t0\nb\t0\t2\n").matrix() == tmap::RowMatrix{{0, 2}, {2, 0}});
  check_mentions(complaint([&] { return read("\ta\tb\na\t0\t2.2\nb\t3\t0\n"); }),
                 {"in.txt", "'a'", "'b'", "symmetric"});
  check_mentions(complaint([&] { return read("\ta\tb\na\t0\t2.2\nb\tNaN\t0\n"); }), {"'a'", "'b'", "'NaN'"});
  check_mentions(complaint([&] { return read("\ta\tb\na\t0\t1\nc\t1\t0\n"); }), {"'b'", "no row"});
}

TEST_CASE("a damaged file is read or refused, and nothing else") {
  const std::string sound = "# note\n#SampleID\tx\ty\n#q2:types\t1\t2\n\"a\"\t1\t2,5\nb\t0\t4\r\nc\t5\t6\n";
  const std::string_view letters = "\t\t,; |\"\"\n\r#'=01x\xC2";
  tmap::Random random(1);
  int read = 0;
  constexpr int trials = 20'000;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = sound.substr(0, 1 + random.below(2 * std::ssize(sound)));
    for (Index edits = random.below(12); edits > 0; --edits)
      text[random.below(std::ssize(text))] = letters[random.below(std::ssize(letters))];
    read += table_error(text) == "nothing was thrown" ? 1 : 0;
    read += complaint<tmap::FileError>([&] { return metadata_from(text); }) == "nothing was thrown" ? 1 : 0;
  }
  CHECK(read > 0);
  CHECK(read < trials);
}
