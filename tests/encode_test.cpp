#include <sstream>

#include "support.hpp"

namespace {

/// One column, with its cells separated by bars.
tmap::Variables encode_column(const std::string& name, const std::string& cells,
                              const tmap::EncodeOptions& options = {}) {
  tmap::Metadata metadata{{}, {{name, {}}}};
  std::istringstream in(cells + "|");
  for (std::string cell; std::getline(in, cell, '|');) {
    metadata.samples.push_back("s" + std::to_string(metadata.samples.size()));
    metadata.columns[0].cells.push_back(cell);
  }
  return tmap::encode(metadata, metadata.samples, options);
}

/// With -1 for missing.
Eigen::MatrixXd values_of(const tmap::Variables& variables, const std::string& name) {
  const Eigen::VectorXd values = variables.values(variables.index_of(name));
  return values.array().isNaN().select(-1.0, values);
}

std::string why_left_out(const std::string& name, const std::string& cells,
                         const tmap::EncodeOptions& options = {}) {
  const tmap::Variables variables = encode_column(name, cells, options);
  return variables.size() == 0 ? variables.left_out.at(0).reason : "it was kept";
}

}  // namespace

TEST_CASE("numbers and truth values become one variable, and gaps stay gaps") {
  CHECK(values_of(encode_column("x", "+1.5E+2|.5|NA||no_data|Not Collected|XXQIITAXX|Missing: Not provided"),
                  "x") == column({150, 0.5, -1, -1, -1, -1, -1, -1}));
  CHECK(values_of(encode_column("x", "True|false|NaN|T|0"), "x") == column({1, 0, -1, 1, 0}));
  CHECK(values_of(encode_column("x", "1,5|2|1,250"), "x") == column({1.5, 2, 1.25}));
  CHECK(values_of(encode_column("x", "1|2|9|#DIV/0!", {.fill_with_median = true}), "x") ==
        column({1, 2, 9, 2}));
}

TEST_CASE("seven F and three M keep both levels; a rarer level is listed") {
  const tmap::Variables variables = encode_column("sex", "F|F|F|F|F|F|F|M|M|M|X|NA");
  CHECK(variables.size() == 2);
  CHECK(values_of(variables, "sex=F") == column({1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, -1}));
  CHECK(values_of(variables, "sex=M") == column({0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0, -1}));
  CHECK(variables.left_out.at(0).name == "sex=X");
  check_mentions(variables.left_out.at(0).reason, {"1 sample"});
  CHECK(encode_column("pets", "None|None|None|cat|cat|cat").contains("pets=None"));
}

TEST_CASE("spellings of one level are joined, but genotypes are not") {
  const tmap::Variables variables = encode_column("sex", "Male|male|male|MALE.|f|F|F");
  CHECK(values_of(variables, "sex=male") == column({1, 1, 1, 1, 0, 0, 0}));
  CHECK(values_of(variables, "sex=F") == column({0, 0, 0, 0, 1, 1, 1}));
  CHECK(variables.left_out.size() == 3);
  CHECK(encode_column("gene", "AA|Aa|aa", {.min_level_size = 1}).size() == 3);
}

TEST_CASE("short codes are levels, not gaps or truth values") {
  CHECK(encode_column("x", "+|+|+|-|-|-").contains("x=-"));
  CHECK(encode_column("x", "T|T|T|N|N|N").contains("x=T"));
  CHECK(encode_column("x", "F|F|F|N|N|N").contains("x=F"));
  CHECK(encode_column("x", "A|A|A|a|a|a").size() == 2);
  CHECK(values_of(encode_column("x", "yes|N|-"), "x") == column({1, 0, -1}));
  CHECK(encode_column("x", "1|2|NA", {.fill_with_median = true}).observed_count(0) == 2);
}

TEST_CASE("numbers that are labels are not scored as quantities") {
  for (const std::string name : {"study_id", "PlateID", "hostsubjectid", "HOST_TAXID", "Subject"})
    CHECK(encode_column(name, "1|1|1|7|7|7").contains(name + "=7"));
  for (const std::string name : {"uric_acid", "COVID", "Lipid"})
    CHECK(encode_column(name, "1|1|1|7|7|7").contains(name));
}

TEST_CASE("a column that is left out says why") {
  check_mentions(why_left_out("x", "a|a|NA"), {"constant"});
  check_mentions(why_left_out("x", "1|1.0|1"), {"constant"});
  check_mentions(why_left_out("x", "NA||"), {"no values"});
  check_mentions(why_left_out("x", "a|b|c|d"), {"identifier"});
  check_mentions(why_left_out("sample_id", "1|2|3|4"), {"identifier"});
  check_mentions(why_left_out("x", "a|a|a|b|c|d|e|g|h|i|j|k|l|m"), {"free text"});
  check_mentions(why_left_out("BarcodeSequence", "AC|AC|AC|GT|GT|GT"), {"barcode"});
  check_mentions(why_left_out("x", "1|2|3|4|5|6|7|8|9|10|<5"), {"'<5'", "mixed"});
  check_mentions(why_left_out("x", "1,234|900|12"), {"'1,234'", "thousands"});
  check_mentions(why_left_out("x", "1|2|NA", {.min_completeness = 0.9}), {"2 of 3"});
}

TEST_CASE("rows join by id, and samples on one side only are reported") {
  const tmap::Metadata metadata{{"c", "x", "a"}, {{"age", {"3", "9", "1"}}}};
  const tmap::Variables variables = tmap::encode(metadata, {"a", "b", "c"});
  CHECK(values_of(variables, "age") == column({1, -1, 3}));
  CHECK(variables.left_out.at(0).name == "b");
  CHECK(variables.left_out.at(1).name == "x");
  check_mentions(complaint([&] { return tmap::encode(metadata, {"A", "B"}); }),
                 {"no sample id", "'c'", "'A'"});
}

TEST_CASE("metadata files merge by id, unless they disagree") {
  const tmap::Metadata first{{"a", "b"}, {{"age", {"1", "NA"}}}};
  const tmap::Metadata merged = tmap::merge(first, {{"c", "b"}, {{"age", {"3", "2"}}, {"sex", {"F", "M"}}}});
  CHECK(merged.column("age").cells == Names{"1", "2", "3"});
  CHECK(merged.column("sex").cells == Names{"", "M", "F"});
  check_mentions(complaint([&] { return tmap::merge(first, {{"a"}, {{"age", {"5"}}}}); }),
                 {"'age'", "'a'", "'1'", "'5'"});
}
