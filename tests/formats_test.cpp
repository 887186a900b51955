// What needs tmap::formats: BIOM, archives and workbooks.

#include <tmap/formats/inspect.hpp>
#include <tmap/formats/write_biom.hpp>

#include "packing.hpp"
#include "support.hpp"

namespace {

constexpr const char* small_table = "sample\tx\ty\na\t1\t2.5\nb\t0\t4\nc\t5\t0\n";
constexpr const char* biom_ids =
    R"("rows":[{"metadata":{"taxonomy":["k__A","p__B"]},"id":"x"},{"id":"y","metadata":null}],)"
    R"("columns":[{"id":"a","metadata":{"id":"other","age":30}},{"id":"b","metadata":null},{"id":"c","metadata":{"age":4.5}}])";

tmap::Input file_of(const std::string& bytes, const std::string& part = "") {
  tmap::Input input("in.bin", bytes);
  input.part = part;
  return input;
}

std::string loaded(const std::string& bytes) { return text_of(tmap::load_table(file_of(bytes))); }

std::string load_error(const std::string& bytes) {
  return complaint<tmap::FileError>([&] { return loaded(bytes); });
}

std::string biom_json(const std::string& rest) { return "{" + rest + "," + biom_ids + "}"; }

std::string biom_hdf5(const tmap::Table& table) {
  std::ostringstream out;
  tmap::write_biom(out, table);
  return out.str();
}

std::string word_cell(const std::string& word) { return "<c t='inlineStr'><is><t>" + word + "</t></is></c>"; }

/// The small table as a worksheet.
std::string small_sheet() {
  return "<row r='2'><c r='B2' t='s'><v>0</v></c>" + word_cell("x") + word_cell("y") +
         "</row><row><c r='B3' "
         "t='str'><f>A1</f><v>a</v></c><c><v>1</v></c><c><f>5/2</f><v>2.5000000000000000</v></c></row>"
         "<row r='5'><c r='A5' s='1'/>" +
         word_cell("b") + "<c><v>0</v></c><c><v>4</v></c></row><row><c/>" + word_cell("c") +
         "<c><v>5</v></c><c><v>0</v></c></row>";
}

}  // namespace

TEST_CASE("a table reads the same in every format and wrapping") {
  const std::string hdf5 = biom_hdf5(tmap::read_table(file_of(small_table)));
  const std::string sparse = biom_json(R"("data":[[1,1,4],[1,0,2.5],[0,2,5],[0,0,1],[0,1,0]],"shape":[2,3])");
  const std::string book =
      workbook({{"hidden", "<row>" + word_cell("no") + "</row>"}, {"empty", ""}, {"data", small_sheet()}},
               "<si><t>sample</t></si>");
  const std::string whole = small_table;
  for (const std::string& bytes :
       {hdf5, sparse, "\xEF\xBB\xBF \n" + sparse,
        biom_json(R"("data":[[1,0,5],[2.5,4,0]],"matrix_type":["dense"])"), book, gzipped(whole),
        gzipped(whole.substr(0, 9)) + gzipped(whole.substr(9)) + gzipped(""), gzipped(hdf5), gzipped(book),
        zipped({{"t.csv", gzipped(sparse)}, {"__MACOSX/._t.csv", "?"}}),
        qza("FeatureTable[Frequency]", hdf5)}) {
    CHECK(loaded(bytes) == small_table);
    CHECK(tmap::inspect(file_of(bytes))["total"] == 12.5);
  }
  check_mentions(complaint([&] { return tmap::read_table(file_of(hdf5)); }),
                 {"in.bin", "<tmap/formats/load.hpp>"});
}

TEST_CASE("any table survives BIOM 2.1, and stays sparse") {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const tmap::Table table(random_abundances(40, 3000, 0.01 * static_cast<double>(seed), seed));
    const tmap::Table again = tmap::load_table(file_of(biom_hdf5(table)));
    CHECK(again.to_dense() == table.to_dense());
    CHECK(again.features() == table.features());
    CHECK_FALSE(again.is_dense());
  }
}

TEST_CASE("BIOM's lineages and sample metadata are kept") {
  const std::string bytes = biom_json(R"("data":[])");
  CHECK(tmap::load_taxonomy(file_of(bytes)).lineages == Names{"k__A;p__B", ""});
  CHECK(tmap::load_metadata(file_of(bytes)).samples == Names{"a", "b", "c"});
  CHECK(tmap::load_metadata(file_of(bytes)).column("age").cells == Names{"30", "", "4.5"});
  const std::string from_r =
      R"({"matrix_type":"dense","rows":[{"id":["x"],"metadata":["A","B"]},{"id":7,"metadata":{"Kingdom":"A","Phylum":"C"}}],"columns":[{"id":"a"}],"data":[[1],[2]]})";
  CHECK(tmap::load_taxonomy(file_of(from_r)).of({"x", "7"}) == Names{"A;B", "A;C"});
}

TEST_CASE("bad BIOM gives the file, the place and the cure") {
  check_mentions(load_error(biom_json(R"("data":[[0,3,1]])")), {"in.bin", "[0, 3]", "outside"});
  check_mentions(load_error(biom_json(R"("data":[[0.5,1,1]])")), {"[0.5, 1]", "outside"});
  check_mentions(load_error(biom_json(R"("data":[[0,1,1],[1,1,1],[0,1,2]])")), {"'b'", "'x'", "two values"});
  check_mentions(load_error(biom_json(R"("data":[[0,1,"many"]])")), {"byte 20", "'many'"});
  check_mentions(load_error(biom_json(R"("data":[[0,1,1],[0,1]])")), {"2 numbers"});
  check_mentions(load_error(biom_json(R"("data":[[0,1,1],[1,1,1]])")),
                 {"'matrix_type'"});  // It could be either.
  check_mentions(load_error(biom_json(R"("data":[],"shape":[2000000000,2000000000])")),
                 {"'shape'", "2 rows"});
  check_mentions(load_error(R"({"data":[],"rows":[{"id":"x"},{"id":"x"}],"columns":[]})"), {"'x'", "twice"});
  check_mentions(load_error(R"({"name":"x"})"), {"no BIOM table"});
  check_mentions(load_error(R"({"a":)" + std::string(100, '[')), {"nested deeper"});
}

TEST_CASE("a packed or binary file that is cut off anywhere is refused") {
  const std::string hdf5 = biom_hdf5(tmap::read_table(file_of(small_table)));
  for (const std::string& bytes : {hdf5, gzipped(small_table), biom_json(R"("data":[[0,0,1]])"),
                                   qza("FeatureTable[Frequency]", hdf5), workbook({{"data", small_sheet()}})})
    for (std::size_t size = 4; size < bytes.size(); size += 1 + bytes.size() / 100)
      check_mentions(load_error(bytes.substr(0, size)), {"in.bin", "cut off"});
}

TEST_CASE("a changed byte in packed data is caught by its checksum") {
  std::string stored = zipped({{"t.tsv", small_table}}, ZIP_CM_STORE);
  stored[stored.find("2.5")] = '3';
  check_mentions(load_error(stored), {"'t.tsv'", "CRC"});
  std::string packed = gzipped(small_table);
  ++packed[packed.size() - 6];
  check_mentions(load_error(packed), {"gzip", "damaged"});
}

TEST_CASE("data that unpacks past the limits is refused") {
  const std::string filler(tmap::limits::freely_unpacked_bytes + 1'000'000, 'x');
  check_mentions(load_error(gzipped(filler)), {"unpacks to more than the limit"});
  check_mentions(load_error(zipped({{"t", filler}})), {"unpacks to more than the limit"});
  check_mentions(load_error(gzipped(gzipped(gzipped(gzipped(small_table))))), {"packed more than the limit"});
}

TEST_CASE("a file of the wrong kind is named for what it is") {
  check_mentions(load_error(qza("Phylogeny[Rooted]", "(a,b);")), {"in.bin", "tree", "table"});
  check_mentions(load_error(qza("FeatureData[Sequence]", ">a\nACGT\n")), {"'FeatureData[Sequence]'"});
  check_mentions(load_error("\xD0\xCF\x11\xE0 and so on"), {".xlsx"});
  check_mentions(load_error(zipped({{"a", "1"}, {"b", "2"}})), {"2 files"});
  check_mentions(load_error(gzipped("")), {"empty"});
  const std::string padded = gzipped(small_table) + std::string(100'000, '\0');
  CHECK(text_of(tmap::load_table(file_of(padded))) == small_table);
  check_mentions(load_error(padded + gzipped("more\t1\t2\n")), {"gzip data is damaged"});
  check_mentions(complaint([] { return tmap::load_tree(file_of(biom_json(R"("data":[])"))); }),
                 {"JSON", "tree"});
  check_mentions(complaint([] { return tmap::load_table(file_of(small_table, "Sheet1")); }),
                 {"'Sheet1'", "no sheets"});
  CHECK(tmap::load_tree(file_of(qza("Phylogeny[Rooted]", "(a,b);"))).tips().size() == 2);
}

TEST_CASE("a workbook's cells mean what a spreadsheet shows") {
  const std::string styles =
      "<numFmts><numFmt numFmtId='164' formatCode='000'/><numFmt numFmtId='165' formatCode='[Red]0.0 "
      "\"days\"'/><numFmt numFmtId='166' formatCode='d.m.yy h:mm'/></numFmts>"
      "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf "
      "numFmtId='164'/><xf numFmtId='165'/><xf numFmtId='166'/><xf numFmtId='20'/></cellXfs>";
  const std::string strings =
      "<si><r><t>a &amp; </t></r><r><t>\"b\"_x000D_\n体重</t></r><rPh><t>guide</t></rPh></si>";
  const Files cells{{"><v>10317.100000000000364</v>", "10317.1"},
                    {" s='1'><v>43831</v>", "2020-01-01"},
                    {" s='2'><v>7</v>", "007"},
                    {" s='3'><v>12.25</v>", "12.25"},
                    {" s='4'><v>43831.75</v>", "2020-01-01 18:00:00"},
                    {" s='5'><v>0.5</v>", "12:00:00"},
                    {" t='b'><v>1</v>", "TRUE"},
                    {" t='e'><v>#N/A</v>", "#N/A"},
                    {" t='s'><v>0</v>", "a & \"b\" 体重"},
                    {" t='str'><f>\"\"</f><v/>", ""},
                    {"><v>100000.0</v>", "100000"},
                    {" s='2'><v>7.0</v>", "007"}};
  std::string rows = "<row>" + word_cell("id") + word_cell("value") + "</row>";
  Names expected;
  for (const auto& [xml, shown] : cells) {
    rows += tmap::detail::message("<row><c><v>", expected.size(), "</v></c><c", xml, "</c></row>");
    expected.push_back(shown);
  }
  const auto values = [&](const std::string& properties) {
    return tmap::load_metadata(file_of(workbook({{"s", rows}}, strings, styles, properties)))
        .column("value")
        .cells;
  };
  CHECK(values("") == expected);
  CHECK(values("<workbookPr date1904='1'/>")[1] == "2024-01-02");
}

TEST_CASE("a workbook's sheets can be chosen, and its faults have a row") {
  const std::string notes = "<row>" + word_cell("Notes") + "</row>";
  const std::string book = workbook({{"About", notes}, {"Counts", small_sheet()}}, "<si><t>sample</t></si>");
  CHECK(text_of(tmap::load_table(file_of(book, "Counts"))) == small_table);
  check_mentions(load_error(book), {"in.bin#About", "'Counts'"});
  check_mentions(complaint([&] { return tmap::load_table(file_of(book, "Taxa")); }),
                 {"'Taxa'", "'About', 'Counts'"});
  const auto error = [](const std::string& row) {
    return load_error(workbook({{"s", small_sheet() + row}}, "<si><t>id</t></si>"));
  };
  check_mentions(error("<row r='9'><c/>" + word_cell("d") + word_cell("n.d.") + word_cell("1") + "</row>"),
                 {"in.bin#s, line 9", "'n.d.'"});
  check_mentions(error("<row r='9'><c r='C9'><f>1+1</f></c></row>"), {"row 9, column 3", "formula"});
  check_mentions(error("<row r='3'/>"), {"out of order"});
  check_mentions(error("<row><c t='s'><v>1</v></c></row>"), {"row 7", "lost"});
  check_mentions(error("<row>&secret;</row>"), {"XML", "entity"});
}

TEST_CASE("inspect tells the kinds of text apart") {
  const Files kinds{{small_table, "table"},
                    {"#OTU ID\ta\ttaxonomy\nx\t1\tk__A\n", "table"},
                    {"id,age,sex\na,1,F\n", "metadata"},
                    {"#SampleID\tage\na\t1\n", "metadata"},
                    {"Feature ID\tTaxon\nx\tk__A\n", "taxonomy"},
                    {",a,b\na,0,1\nb,1,0\n", "distances"},
                    {",1,2\n1,5,1\n2,1,0\n", "table"},
                    {"index,k__A;p__B\na,1\n", "table"},
                    {"2\na\nb 1\n", "distances"},
                    {"[&R] (a,b);", "tree"},
                    {"(draft)\nid,x\na,1\n", "table"}};
  for (const auto& [bytes, kind] : kinds) CHECK_MESSAGE(tmap::inspect(file_of(bytes))["kind"] == kind, bytes);
  CHECK(tmap::inspect(file_of(small_table), tmap::Kind::metadata)["columns"] == 2);
}

TEST_CASE("a damaged file of any format is read or refused, and nothing else") {
  const std::string ordination =
      "Eigvals\t1\n5\n\nProportion explained\t0\n\nSpecies\t0\t0\n\nSite\t2\t1\na\t1\nb\t2\n\nBiplot\t0\t0\n";
  const Names sound{biom_json(R"("matrix_type":"sparse","shape":[2,3],"data":[[0,0,1],[1,2,3.5]])"),
                    small_sheet(),
                    "3\na\nb\t1\nc\t2\t3\n",
                    "label\tGroup\tnumOtus\tx\ty\n1\ta\t2\t1\t0\n2\ta\t1\t1\n",
                    "clade_name\ta\nk__A\t5\nk__A|p__B\t5\n",
                    ordination};
  tmap::Random random(1);
  for (const std::string& original : sound) {
    int refused = 0;
    constexpr int trials = 1000;
    for (int trial = 0; trial < trials; ++trial) {
      std::string bytes = original;
      for (Index edits = random.below(4); edits > 0; --edits)
        bytes.replace(random.below(std::ssize(bytes)), random.below(3), original,
                      random.below(std::ssize(original)), 1 + random.below(6));
      if (original.starts_with('<')) bytes = workbook({{"s", bytes}}, "<si><t>id</t></si>");
      refused +=
          complaint<tmap::FileError>([&] { return tmap::inspect(file_of(bytes)); }) == "nothing was thrown"
              ? 0
              : 1;
    }
    CHECK(refused > 0);
    CHECK(refused < trials);
  }
}
