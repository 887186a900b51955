// The text formats of other programs, and text that is larger than the window through which it is read.

#include <tmap/io/newick.hpp>

#include "support.hpp"

namespace {

tmap::Input text(const std::string& bytes, const std::string& part = "") {
  tmap::Input input("in.txt", bytes);
  input.part = part;
  return input;
}

/// `head`, then `piece` without end.
tmap::Input endless(const std::string& head, const std::string& piece) {
  std::string block;
  while (block.size() < 60'000) block += piece;
  const auto pull = [next = head + block, block](std::span<char> room) mutable {
    const std::size_t count = next.copy(room.data(), room.size());
    next = block;
    return count;
  };
  return {"in.txt", pull, {}};
}

}  // namespace

TEST_CASE("a mothur file gives one label, and names the others") {
  const std::string first =
      "label\tGroup\tnumOtus\tO1\tO2\tO3\nunique\ta\t3\t1\t2\t0\t\nunique\tb\t3\t0\t1\t1\t\n";
  const std::string second = "0.03\ta\t2\t3\t0\n0.03\tb\t2\t1\t1\n";
  const tmap::TableFile file = tmap::read_table_file(text(first + second));
  CHECK(text_of(file.table) == "sample\tO1\tO2\tO3\na\t1\t2\t0\nb\t0\t1\t1\n");
  REQUIRE(file.left_out.size() == 1);
  check_mentions(file.left_out[0].reason, {"in.txt#0.03"});
  CHECK(text_of(tmap::read_table(text(first + second, "0.03"))) == "sample\tO1\tO2\na\t3\t0\nb\t1\t1\n");
  CHECK(tmap::read_table(text(first + "label\tGroup\tnumOtus\tX\tY\n" + second, "0.03")).features() ==
        Names{"X", "Y"});
  check_mentions(complaint([&] { return tmap::read_table(text(first, "0.1")); }), {"'0.1'", "'unique'"});
  check_mentions(complaint([&] { return tmap::read_table(text(first + "unique\tc\t3\t1\t1")); }),
                 {"line 4", "cut off"});
  check_mentions(complaint([&] { return tmap::read_table(text(first + "unique\ta\t3\t1\t1\t1\n")); }),
                 {"line 4", "'a'", "line 2"});
}

TEST_CASE("MetaPhlAn's ranks are never summed together") {
  const std::string stacked =
      "#mpa_vJan21\nclade_name\tNCBI_tax_id\ta\tb\nUNCLASSIFIED\t-1\t10\t0\nk__B\t2\t90\t100\nk__B|g__G\t2|"
      "1\t90\t100\n"
      "k__B|g__G|s__x\t2|1|3\t30\t100\nk__B|g__G|s__y\t2|1|4\t60\t0\nk__B|g__G|s__y|t__SGB1\t2|1|4|\t60\t0\n";
  CHECK(text_of(tmap::read_table(text(stacked))) ==
        "sample\tk__B|g__G|s__x\tk__B|g__G|s__y\na\t30\t60\nb\t100\t0\n");
  CHECK(text_of(tmap::read_table(text(stacked), {.rank = tmap::Rank::genus})) ==
        "sample\tk__B|g__G\na\t90\nb\t100\n");
  check_mentions(complaint([&] { return tmap::read_table(text(stacked), {.rank = tmap::Rank::order}); }),
                 {"in.txt", "order"});
  CHECK(tmap::read_table(text("sample,k__B,k__B|p__P\na,5,5\n")).feature_count() == 1);
  check_mentions(complaint([] { return tmap::read_table(text("sample,PWY,PWY|g__G\na,5,4\n")); }),
                 {"'PWY'", "one level"});
  CHECK(tmap::read_table(text("sample,k__B,k__B|p__P\na,1,5\n")).feature_count() ==
        2);  // It only stops early.
}

TEST_CASE("what is no sample and no feature is never counted as one") {
  CHECK(tmap::read_table(text("sample,k__B,k__B; p__P,k__B; p__Q\na,5,2,3\n")).feature_count() == 2);
  CHECK(tmap::read_table(text("sample,k__B,k__B; p__P,k__B; p__Q\na,9,2,3\n")).feature_count() == 3);
  CHECK(tmap::read_table(text("#OTU ID,tax_id,a,Confidence\nx,562,1,0.9\n")).samples() == Names{"a"});
  check_mentions(
      complaint([] { return tmap::read_table(text("index,k__B;p__P,Unassigned;__,age\na,1,2,30\n")); }),
      {"'age'", "metadata"});
}

TEST_CASE("the look of the names shows which way round a table lies") {
  for (const std::string table : {",a,b\nASV_1,1,2\n", ",Sample-1,Sample-2\nx,1,2\n",
                                  "#SampleID,a,b\nk__B;p__P,1,2\n", ",a,b,Phylum\nx,1,2,P\n"}) {
    const tmap::TableFile file = tmap::read_table_file(text(table));
    CHECK(file.table.sample_count() == 2);
    CHECK_FALSE(file.orientation.is_assumed);
  }
  CHECK(tmap::read_table_file(text(",a,b\nx,1,2\n")).orientation.is_assumed);
}

TEST_CASE("a missing header is noticed") {
  for (const std::string design :
       {"F3D0\tearly\nF3D12\tlate\n", "F3D0,early,\nF3D1,late,\n", "ann\tearly\nbob\tlate\ncy\tearly\n"})
    CHECK(tmap::read_metadata(text(design)).column("treatment").cells[0] == "early");
  CHECK(tmap::read_metadata(text("group\ttime\nF3D0\tearly\nF3D12\tlate\n")).samples.size() == 2);
  CHECK(tmap::read_metadata(text("mouse,case\nm1,case\nm2,control\n")).column("case").cells.size() == 2);
  check_mentions(complaint([] { return tmap::read_metadata(text("S1,F,30\nS2,M,40\n")); }),
                 {"line 1", "add a header"});
  check_mentions(complaint([] { return tmap::read_table(text("S1,7,3\nS2,0,4\n")); }),
                 {"line 1", "add a header"});
}

TEST_CASE("metadata may have short rows, but not a cut-off last one") {
  CHECK(tmap::read_metadata(text("id,x,y\na,1\nb,1,2\nc,1")).column("y").cells == Names{"", "2", ""});
  check_mentions(complaint([] { return tmap::read_metadata(text("id,x,y\na,1,2\nb,1,2\nc,1")); }),
                 {"line 4", "'c'", "cut off"});
}

TEST_CASE("QIIME 2's numeric type is held to") {
  const std::string head = "id\tplate_id\n#q2:types\tnumeric\na\t1\nb\t2\n";
  CHECK(tmap::encode(tmap::read_metadata(text(head)), {"a", "b"}).contains("plate_id"));
  check_mentions(complaint([&] { return tmap::read_metadata(text(head + "c\tthree\n")); }),
                 {"line 5", "'three'", "numeric"});
  check_mentions(complaint([] { return tmap::read_metadata(text("id\tx\n#q2:types\tdate\na\t1\n")); }),
                 {"line 2", "'date'"});
}

TEST_CASE("taxonomies of each kind give the same lineages") {
  for (const std::string file :
       {"Feature ID\tTaxon\tConfidence\n#q2:types\tcategorical\tnumeric\nb\tA;X\t0.9\na\tA;Y;Z\t1\n",
        "b\tA;X\t0.9\na\tA;Y;Z\t1\n", "OTU\tSize\tTaxonomy\na\t5\tA;Y;Z\nb\t7\tA;X\n",
        "\"\",\"Kingdom\",\"Phylum\",\"Class\"\n\"a\",\"A\",\"Y\",\"Z\"\n\"b\",\"A\",\"X\",NA\n"}) {
    INFO(file);
    CHECK(tmap::read_taxonomy(text(file)).of({"a", "b"}) == Names{"A;Y;Z", "A;X"});
    check_mentions(complaint([&] { return tmap::read_taxonomy(text(file)).of({"c"}); }), {"'c'"});
  }
}

TEST_CASE("PHYLIP's shapes give the same distances") {
  for (const std::string file :
       {"3\nA b\n001\t1\nc\t2\t3.5\n", "  3\r\nA b       0 1 2\r\n001       1 0 3.5\r\nc         2 3.5 0\r\n",
        "3\nA b\t0\n001\t1\t0\nc\t2\t3.5\t0", "3\nA b  0 1\n  2\n001  1 0\n 3.5\nc 2 3.5\n 0\n"}) {
    INFO(file);
    const tmap::DistanceMatrix distances = tmap::read_distances(text(file));
    CHECK(distances.samples() == Names{"A b", "001", "c"});
    CHECK(distances.matrix() == tmap::RowMatrix{{0, 1, 2}, {1, 0, 3.5}, {2, 3.5, 0}});
  }
  const auto error = [](const std::string& file) {
    return complaint([&] { return tmap::read_distances(text(file)); });
  };
  check_mentions(error("3\na\nb\t1\nc\t2"), {"in.txt, line 4", "cut off"});
  check_mentions(error("999999999999\na\nb\t1\n"), {"cut off"});
  check_mentions(error("2\na\nb\t1\nc\t2\t3\n"), {"line 4", "more rows"});
  check_mentions(error("3\na\t1\t2\nb\t3\nc\n"), {"'a'", "lower triangle"});
  check_mentions(error("2\na\nb\t-1\n"), {"'a'", "'b'", "negative"});
}

TEST_CASE("an ordination gives its first two axes, or those asked for") {
  const std::string head =
      "Eigvals\t3\n5\t3\t2\n\nProportion "
      "explained\t3\n50\t30\t20\n\nSpecies\t1\t3\nsp\t9\t9\t9\n\nSite\t2\t3\na\t1\t2\t3\n";
  const tmap::LensFile file =
      tmap::read_lens(text(head + "b\t4\t5\t6\n\nBiplot\t0\t0\n\nSite constraints\t0\t0\n"));
  CHECK(Eigen::MatrixXd(file.select({"b", "a"})) == Eigen::MatrixXd{{4, 5}, {1, 2}});
  const tmap::Lens third = file.select({"a"}, {2});
  CHECK(third(0, 0) == 3);
  CHECK(third.axes == Names{"PC3"});
  CHECK(third.explained_variance[0] == 0.2);
  check_mentions(complaint([&] { return file.select({"a"}, {3}); }), {"axis 4"});
  for (const std::string ending : {"", "b\t4\t5", "b\t4\t5\t6"})
    check_mentions(complaint([&] { return tmap::read_lens(text(head + ending)); }),
                   {"in.txt, line", "cut off"});
  CHECK(tmap::read_lens(text("id,x,y,z\na,1,2,3\n")).select({"a"}).cols() == 3);
}

TEST_CASE("rows and quoted cells that straddle the window read whole, on their right lines") {
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    tmap::Random random(line_end.size());
    std::string file = "id,note,n" + line_end;
    Names notes;
    for (Index row = 0; row < 3000; ++row) {
      notes.push_back(std::string(random.below(row == 1500 ? 3'000'000 : 1000), 'x')
                          .append("é")
                          .append(line_end)
                          .append(random.below(1000) + 1, 'y'));
      file += tmap::detail::message('s', row, ",\"", notes.back(), "\",1", line_end);
    }
    CHECK(tmap::read_metadata(text(file)).column("note").cells == notes);
    check_mentions(complaint([&] { return tmap::read_metadata(text(file + "s7,a,1")); }),
                   {"line 6002", "line 16;"});
    check_mentions(complaint([&] { return tmap::read_metadata(text(file + "z,\xFF,1")); }),
                   {"line 6002", "UTF-8"});
  }
}

TEST_CASE("text without end is refused at a limit") {
  const auto error = [](tmap::Input input) {
    return complaint<tmap::FileError>([&] { return tmap::read_table(std::move(input)); });
  };
  check_mentions(error(endless("id,x\na,1\n", "\n")), {"more lines than the limit"});
  check_mentions(error(endless("id,", "x")), {"line 1", "longer than the limit"});
  check_mentions(error(text("id,x\na,1\nb" + std::string(tmap::limits::columns + 1, ',') + "1\n")),
                 {"line 3", "more cells than the limit"});
  check_mentions(
      complaint([] { return tmap::read_tree(text(std::string(tmap::limits::tree_nodes + 1, '('))); }),
      {"more nodes than the limit"});
}
