#include <cstdlib>
#include <map>
#include <set>

#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <tmap/figure.hpp>
#include <tmap/workflow/settings.hpp>

#include "drawn.hpp"

namespace {

/// Goes before a command, and a fault after it. The leak sanitizer cannot work in a traced process.
constexpr std::string_view failing_rename =
    "ASAN_OPTIONS=detect_leaks=0 strace -qq -o /dev/null -e trace=/^rename -e inject=/^rename:";

/// The command that was built with these tests, unless the environment names another build of it.
std::string command_path() {
  const char* named = std::getenv("TMAP_COMMAND");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return named != nullptr ? named : TMAP_COMMAND;
}

/// Runs the command in a scratch folder.
struct Shell : Scratch {
  std::string output;

  int tmap(const std::string& arguments, const std::string& before = "") {
    const std::string line =
        "cd '" + path.string() + "' && " + before + " '" + command_path() + "' " + arguments + " > log 2>&1";
    // NOLINTNEXTLINE(*-env33-c, *-command-processor, concurrency-mt-unsafe): the thing under test
    const int status = std::system(line.c_str());
    output = read("log");
    return WEXITSTATUS(status);
  }

  void succeed(const std::string& arguments) {
    const int status = tmap(arguments);
    REQUIRE_MESSAGE(status == 0, output);
  }

  void fail(const std::string& arguments, int status, const Names& mentions) {
    CHECK(tmap(arguments) == status);
    check_mentions(output, mentions);
  }

  /// The files in a folder that end in `ending`, with their contents.
  [[nodiscard]] std::map<std::string, std::string> files(const std::string& folder,
                                                         const std::string& ending = "") const {
    std::map<std::string, std::string> found;
    for (const auto& entry : fs::directory_iterator(path / folder))
      if (entry.path().string().ends_with(ending))
        found[entry.path().filename()] =
            entry.is_directory() ? "a folder" : tmap::Input(entry.path()).take_all();
    return found;
  }

  [[nodiscard]] nlohmann::json record(const std::string& folder) const {
    return nlohmann::json::parse(read(folder + "/run.json"));
  }
};

/// With a simulated cohort in `in`.
struct CohortShell : Shell {
  std::string run = "run --table in/table.tsv --metadata in/metadata.tsv --permutations 500 ";

  CohortShell() { succeed("simulate --samples 300 --features 60 --out in"); }
};

}  // namespace

TEST_CASE_FIXTURE(CohortShell, "a run writes the documented files, with the library's numbers") {
  succeed(run + "--write-p-values --out out");
  check_mentions(output, {"300 samples x 60 features", "covered", "age", "Results are in out"});
  const std::map<std::string, std::string> headers{{"lens.tsv", "sample\tPC1\tPC2\n"},
                                                   {"members.tsv", "node\tsample\n"},
                                                   {"nodes.tsv", "node\tsize\t"},
                                                   {"edges.tsv", "source\ttarget\tshared\n"},
                                                   {"scores.tsv", "node\tage\t"},
                                                   {"p_declined.tsv", "node\tage\t"},
                                                   {"summary.tsv", "name\tsource\tSAFE total score\t"},
                                                   {"summary_declined.tsv", "name\tsource\t"}};
  for (const auto& [name, header] : headers) CHECK(read("out/" + name).starts_with(header));

  const tmap::Table taxa = tmap::relative_abundance(tmap::read_table(path / "in/table.tsv"));
  tmap::Variables variables = tmap::encode(tmap::read_metadata(path / "in/metadata.tsv"), taxa.samples());
  variables.append(tmap::Variables(taxa));
  const tmap::Analysis expected = tmap::analyze(tmap::Mapper{}, tmap::Safe{500}, taxa, variables);
  CHECK(largest_gap(tmap::read_table(path / "out/scores.tsv").to_dense(),
                    expected.enrichment.enriched.score) < 1e-6);
  CHECK(largest_gap(tmap::read_table(path / "out/p_declined.tsv").to_dense(),
                    expected.enrichment.declined.p) < 1e-6);
  CHECK(tmap::read_metadata(path / "out/summary.tsv").samples[0] == expected.enriched[0].name);
  CHECK(record("out")["eps"] == std::get<double>(tmap::origin(expected.network).parameters.at("eps")));
  CHECK(record("out")["counts"]["nodes"] == num_vertices(expected.network));
}

TEST_CASE_FIXTURE(CohortShell, "the same bytes come from 1, 2 and 5 threads and each instruction set") {
  succeed(run + "--write-p-values --threads 1 --out first");
  for (const auto set : tmap::simd::supported()) {
    for (const std::string threads : {"2", "5"}) {
      succeed(run + "--write-p-values --out next --threads " + threads + " --instruction-set " +
              std::string(name(set)));
      CHECK(record("next")["instruction_set"] == name(set));
      CHECK(files("next", ".tsv") == files("first", ".tsv"));
    }
  }
}

TEST_CASE_FIXTURE(CohortShell,
                  "a table turned round, given distances and a given lens make the same network") {
  succeed("network --table in/table.tsv --out plain");
  const tmap::Table counts = tmap::read_table(path / "in/table.tsv");
  Indices order = tmap::detail::first_indices(counts.sample_count());
  tmap::Random(1).shuffle(order);
  const tmap::TableSpace shuffled(tmap::relative_abundance(tmap::select_samples(counts, order)),
                                  tmap::BrayCurtis{});
  write("turned.tsv", text_of(tmap::transpose(counts)));
  write("distances.tsv",
        text_of(tmap::Table(all_distances(shuffled), shuffled.samples(), shuffled.samples())));

  for (const std::string input :
       {"--table turned.tsv --metadata in/metadata.tsv", "--table turned.tsv --samples-in columns",
        "--table in/table.tsv --distances distances.tsv", "--table in/table.tsv --lens plain/lens.tsv"}) {
    succeed("network --out other " + input);
    CHECK(read("other/members.tsv") == read("plain/members.tsv"));
  }
  succeed("run --distances distances.tsv --metadata in/metadata.tsv --permutations 50 --out alone");
  CHECK(record("alone")["counts"]["variables"] == 10);
}

TEST_CASE_FIXTURE(CohortShell, "a run that fails or is interrupted leaves earlier results whole") {
  succeed(run + "--out out");
  const auto before = files("out");
  fail(run + "--eps 0 --out out", 1, {"no node"});
  CHECK(tmap("run --table in/table.tsv --permutations 1e9 --out out",
             "timeout --preserve-status -s INT 0.5") == 130);
  CHECK(tmap(run + "--seed 1 --out out", "trap '' XFSZ; ulimit -f 8;") == 1);  // As on a full disk.
  check_mentions(output, {"cannot be written"});
  CHECK(files("out") == before);
}

TEST_CASE_FIXTURE(CohortShell, "a run replaces its own files and no others") {
  succeed(run + "--out out");
  write("out/notes.txt", "mine");
  write("out/summary.tsv", "edited");
  fail(run + "--out out", 1, {"summary.tsv", "not written by tmap"});
  succeed("network --table in/table.tsv --out out");
  CHECK_FALSE(fs::exists(path / "out/scores.tsv"));
  CHECK(read("out/summary.tsv") == "edited");
  CHECK(read("out/notes.txt") == "mine");

  write("out/summary.tsv", "");
  fail(run + "--out out", 1, {"summary.tsv", "not written by tmap"});
  fs::create_directories(path / "other/tmap-earlier-results/mine");
  fail(run + "--out other", 1, {"tmap-earlier-results", "not written by tmap"});

  const auto cohort = files("in", ".tsv");
  succeed(run + "--out in");
  succeed(run + "--score table --out in");
  for (const auto& [name, text] : cohort) CHECK(read("in/" + name) == text);
}

TEST_CASE_FIXTURE(CohortShell,
                  "no finding, one finding and one node give empty or one-row tables, with a note") {
  const auto rows = [&](const std::string& name) {
    return std::ranges::count(read("out/" + name + ".tsv"), '\n') - 1;
  };
  const auto run_on = [&](const Names& columns, const std::string& flags) {
    tmap::Metadata metadata = tmap::read_metadata(path / "in/metadata.tsv");
    std::erase_if(metadata.columns,
                  [&](const auto& column) { return std::ranges::count(columns, column.name) == 0; });
    std::ostringstream text;
    tmap::write_metadata(text, metadata);
    write("few.tsv", text.str());
    succeed(
        "run --table in/table.tsv --metadata few.tsv --score metadata --enterotypes 3 --stability 2 "
        "--fidelity --out out" +
        flags);
    return Indices{rows("subnetworks"), rows("ordination"), rows("coenrichment"), rows("domains")};
  };
  CHECK(run_on({"height"}, "") == Indices{0, 0, 0, 0});
  check_mentions(output, {"No variable is enriched"});
  CHECK(std::ranges::all_of(tmap::read_metadata(path / "out/strata.tsv").column("variable").cells,
                            &std::string::empty));
  CHECK(run_on({"height", "age"}, "") == Indices{1, 1, 0, 1});
  check_mentions(record("out")["notes"][0], {"Only one variable"});
  CHECK(run_on({"height", "age"}, " --resolution 1 --clusterer one") == Indices{0, 0, 0, 0});
  check_mentions(output, {"single node"});
}

TEST_CASE_FIXTURE(CohortShell, "analyses can be aimed at chosen variables") {
  succeed(
      "run --table in/table.tsv --metadata in/metadata.tsv --focus age --stratify-by diet age --stability 3 "
      "--out out");
  CHECK(tmap::read_metadata(path / "out/subnetworks.tsv").samples == Names{"age"});
  CHECK(tmap::read_metadata(path / "out/stability.tsv").column("stability").cells == Names{"1"});
  check_mentions(read("out/coenrichment.tsv"), {"\nage\ttaxon_"});
  CHECK(read("out/strata.tsv").find("taxon") == std::string::npos);
  fail(run + "--focus aeg --out out", 1, {"'aeg'"});
}

TEST_CASE_FIXTURE(CohortShell, "tune's advice can be followed, and axes and rankings are reported") {
  succeed("tune --table in/table.tsv --resolution 10,15 --overlap 0.5 --out out");
  const std::size_t start = output.find("--resolution");
  const std::string advice = output.substr(start, output.find('\n', start) - start);
  const std::string promise =
      output.substr(output.find("with ") + 5, output.find(" nodes") - output.find("with ") + 1);
  CHECK(std::ranges::count(read("out/tuning.tsv"), '\n') == 1 + 2 * 9);
  succeed(run + advice + " --out out");
  check_mentions(output, {"Network: " + promise});

  succeed(
      "select-axes --table in/table.tsv --metadata in/metadata.tsv --target fibre_intake --components 4 "
      "--out out");
  check_mentions(output, {"--axes 2\n"});
  succeed("compare out out/summary.tsv --source table --out out");
  check_mentions(output, {"60 names", "tau is 1 ", "10 names in common"});
  CHECK(fs::exists(path / "out/tuning.tsv"));
}

TEST_CASE_FIXTURE(Shell, "axes are selected among more than two of a given ordination") {
  write("t.csv", "id,x,y\na,1,2\nb,2,2\nc,1,3\n");
  write("pcoa.txt",
        "Eigvals\t3\n3\t2\t1\n\nProportion explained\t3\n0.5\t0.3\t0.2\n\nSpecies\t0\t0\n\n"
        "Site\t3\t3\na\t0\t1\t2\nb\t1\t2\t0\nc\t2\t0\t1\n\nBiplot\t0\t0\n");
  const std::string flags = " --table t.csv --lens pcoa.txt --resolution 2 --clusterer one --out out";
  succeed("select-axes --score table --permutations 20" + flags);
  CHECK(tmap::read_metadata(path / "out/axes.tsv").samples == Names{"1", "2", "3"});
  succeed("network" + flags);
  CHECK(read("out/lens.tsv").starts_with("sample\tPC1\tPC2\n"));
}

TEST_CASE_FIXTURE(CohortShell, "every column gets a p-value, under the design that is found or given") {
  std::string hosts = "id,participant_id,day\n";
  for (int i = 0; i < 300; ++i) hosts += tmap::detail::message("sample_", i + 1, ',', i % 3, ',', i, '\n');
  write("hosts.csv", hosts);
  const auto cell = [&](const std::string& file, const std::string& row, const std::string& name) {
    const tmap::Metadata table = tmap::read_metadata(path / "out" / file);
    return table.column(name).cells.at(tmap::detail::find_each({row}, table.samples)[0]);
  };
  succeed(run + "--metadata hosts.csv --out out");
  check_mentions(output, {"subjects (participant_id)", "With only 3 subjects"});
  CHECK(std::stod(cell("summary.tsv", "age", "association q")) < 0.05);
  CHECK(cell("associations.tsv", "has_pet", "pattern") == "local");
  CHECK(cell("associations.tsv", "diet", "number of variables") == "3");
  succeed(run + "--metadata hosts.csv --subject none --strata diet --adjust height --time day --out out");
  CHECK(cell("summary.tsv", "age", "null") == "strata (diet) + time (day) + adjusted (height)");

  succeed("test --table in/table.tsv --metadata in/metadata.tsv --permutations 99 --out out");
  CHECK(read("out/tests.tsv")
            .starts_with(
                "name\tenvfit_r2\tenvfit_p\tpermanova_r2\tpermanova_f\tpermanova_p\tanosim_r\tanosim_p\t"));
  CHECK((cell("tests.tsv", "age", "permanova_p") == "0.01" && cell("tests.tsv", "age", "anosim_r").empty()));
  CHECK_FALSE(cell("tests.tsv", "has_pet", "anosim_r").empty());
  fail(run + "--strata diet --shuffle nodes --out out", 2, {"--strata", "no effect"});
  fail(run + "--adjust weight --out out", 1, {"metadata.tsv", "'weight'"});
}

TEST_CASE_FIXTURE(CohortShell, "enrich gives a run's results from a saved network") {
  succeed(run + "--out whole");
  succeed("network --table in/table.tsv --out saved");
  const std::string enrich = "enrich --network saved --metadata in/metadata.tsv --permutations 500 ";
  for (const std::string out : {"apart", "saved"}) {
    succeed(tmap::detail::message(enrich, "--table in/table.tsv --out ", out));
    for (const std::string ending : {".tsv", ".graphml", "network.json"})
      CHECK(files(out, ending) == files("whole", ending));
    CHECK(record(out)["eps"] == record("whole")["eps"]);
  }
  const std::string table = read("in/table.tsv");
  write("some.tsv", table.substr(0, table.find('\n', table.size() / 2) + 1));
  succeed("enrich --network saved/network.json --table some.tsv --out some");
  CHECK(tmap::read_metadata(path / "some/summary.tsv").column("number of observed samples").cells[0] ==
        std::to_string(tmap::read_table(path / "some.tsv").sample_count()));
  fail("enrich --network saved --out none", 2, {"--metadata"});
  fail("enrich --network in --metadata in/metadata.tsv --out none", 1, {"network.json", "cannot be read"});
}

TEST_CASE_FIXTURE(Shell, "enrich keeps the empty samples that the run kept") {
  write("t.csv", "id,x,y\nnone,0,0\nb,2,2\nc,1,2\nd,1,3\n");
  const std::string flags = " --table t.csv --normalize none --permutations 20 --out ";
  succeed("run --metric euclidean --resolution 1 --clusterer one" + flags + "whole");
  succeed("enrich --network whole" + flags + "apart");
  CHECK(tmap::read_metadata(path / "apart/summary.tsv").column("number of observed samples").cells[0] == "4");
  CHECK(files("apart", ".tsv") == files("whole", ".tsv"));
}

TEST_CASE_FIXTURE(CohortShell, "a file's content decides its format, even from a pipe") {
  succeed(run + "--out plain");
  succeed("simulate --samples 300 --features 60 --format biom --out binary");
  fs::rename(path / "binary/table.biom", path / "table#1.csv");
  CHECK(tmap("run --table /dev/stdin --metadata in/metadata.tsv --permutations 500 --out piped",
             "gzip < table#1.csv |") == 0);
  CHECK(files("piped", ".tsv") == files("plain", ".tsv"));
  succeed("inspect table#1.csv");
  const auto facts = nlohmann::json::parse(output);
  CHECK(facts["format"] == "BIOM 2.1");
  CHECK(facts["samples"] == 300);
}

TEST_CASE_FIXTURE(CohortShell, "a kill or a failure at any step of replacing results leaves one whole set") {
  const std::string earlier = "network --table in/table.tsv --resolution 5 --out out";
  const std::string later = run + "--out out";
  succeed(run + "--out new");
  for (const std::string fault : {"signal=KILL", "error=ENOSPC"}) {
    int step = 1;
    for (;; ++step) {
      fs::remove_all(path / "out");
      succeed(earlier);
      write("out/notes.txt", "mine");
      const auto before = files("out", ".tsv");
      const int status = tmap(later, tmap::detail::message(failing_rename, fault, ":when=", step));
      const bool is_kept = fs::exists(path / "out/tmap-earlier-results");
      const auto whole = files(is_kept ? "out/tmap-earlier-results" : "out", ".tsv");
      REQUIRE((whole == before || whole == files("new", ".tsv")));
      if (status == 0) break;
      CHECK((fault == "signal=KILL" || (whole == before && !is_kept)));
      fail(later + " --eps 0", 1, {"no node"});  // It puts the earlier results back all the same.
      CHECK(files("out", ".tsv") == whole);
      CHECK(read("out/notes.txt") == "mine");
      REQUIRE(step < 100);
    }
    CHECK(step > 10);
  }
}

TEST_CASE_FIXTURE(CohortShell, "a failure while the first results are moved in leaves none of them") {
  CHECK(tmap("network --table in/table.tsv --resolution 5 --out out",
             tmap::detail::message(failing_rename, "error=ENOSPC:when=4")) == 1);
  CHECK(files("out", ".tsv").empty());
}

TEST_CASE_FIXTURE(CohortShell, "each kind of policy can be chosen, and is recorded") {
  const std::vector<std::array<std::string, 3>> choices{
      {"--metric jaccard", "metric", "jaccard"},
      {"--cluster-metric minkowski --minkowski-p 3", "cluster_metric", "minkowski"},
      {"--normalize clr", "metric", "euclidean"},
      {"--filter pca,l1_centrality --components 1", "filter", "pca,l1_centrality"},
      {"--filter umap --neighbours 10", "filter", "umap"},
      {"--cover balanced --resolution 6,4 --overlap 0.2,0.4", "resolution", "6,4"},
      {"--cover ball", "cover", "ball"},
      {"--clusterer hdbscan", "clusterer", "hdbscan"},
      {"--clusterer average --height 0.2", "clusterer", "average"}};
  for (const auto& [flags, key, value] : choices) {
    succeed("network --table in/table.tsv --out out " + flags);
    CHECK(record("out")[key] == value);
  }
  succeed("network --table in/table.tsv --out out --axes 1,3");
  CHECK(read("out/lens.tsv").starts_with("sample\tPC1\tPC3\n"));
  fail("network --table in/table.tsv --out out --clusterer hdbscan --eps 1", 2,
       {"--eps", "no effect", "dbscan"});
  fail("network --table in/table.tsv --out out --metric weighted_unifrac", 1, {"--tree"});
}

TEST_CASE_FIXTURE(Shell,
                  "distances are written as a square matrix; UniFrac keeps the tips when taxa are summed") {
  write(
      "t.tsv",
      "#OTU ID\ta\tb\tc\ttaxonomy\nx\t3\t0\t0\tk__K; p__P\ny\t1\t4\t0\tk__K; p__P\nz\t0\t4\t0\tk__K; p__Q\n");
  write("t.nwk", "((x:1,y:2):3,z:4);");
  succeed("distances --table t.tsv --out d.tsv");
  CHECK(read("d.tsv") == "\ta\tb\na\t0\t0.75\nb\t0.75\t0\n");
  check_mentions(output, {"'c'"});
  succeed("distances --table t.tsv --rank phylum --out d.tsv");
  CHECK(read("d.tsv") == "\ta\tb\na\t0\t0.5\nb\t0.5\t0\n");
  succeed(
      "distances --table t.tsv --rank kingdom --normalize none --metric unweighted_unifrac --tree t.nwk "
      "--out d.tsv");
  CHECK(read("d.tsv") == "\ta\tb\tc\na\t0\t0.5\t1\nb\t0.5\t0\t1\nc\t1\t1\t0\n");
  succeed(
      "distances --table t.tsv --rarefy 4 --normalize none --metric cityblock --min-prevalence 0.5 --out "
      "d.tsv");
  CHECK(tmap::read_distances(path / "d.tsv").samples() == Names{"a", "b"});
  fail("distances --table t.tsv --out t.nwk", 1, {"not written by tmap"});
}

TEST_CASE_FIXTURE(Shell, "with no node, the command says what to change") {
  write("t.csv", "id,x\na,0\nb,5\nc,10\n");
  fail("network --table t.csv --lens t.csv --normalize none --resolution 1 --eps 1 --min-samples 2 --out out",
       1, {"no node", "--eps", "--min-samples"});
  CHECK_FALSE(fs::exists(path / "out"));
}

TEST_CASE_FIXTURE(Shell, "lost and empty samples are named") {
  write("t.csv", "id,x\na,0\nb,0.1\nc,0.2\nfar,9\n");
  succeed(
      "run --table t.csv --lens t.csv --normalize none --resolution 1 --eps 0.15 --min-samples 2 --out out");
  check_mentions(output, {"(75%)", "'far'", "0 of 1 feature"});
  CHECK(record("out")["left_out"][0]["name"] == "far");

  write("t.csv", "id,x,y\nnone,0,0\nnil,0,0\nc,1,2\n");
  fail("run --table t.csv --out out", 1, {"'none', 'nil'", "empty"});
  write("t.csv", "id,x,y\nnone,0,0\nb,2,2\nc,1,2\nd,1,3\n");
  succeed("run --table t.csv --min-samples 1 --out out");
  check_mentions(output, {"3 samples", "'none'"});
}

TEST_CASE_FIXTURE(Shell, "slips get one message and a status") {
  write("t.csv", "id,x,y\na,1,2\nb,-2,3\n");
  write("m.csv", "id,age\nA,1\nB,2\n");
  write("cut.gz", std::string("\x1F\x8B\x08\0\0\0\0\0\0\x03\x4B", 11));
  fail("run --out out", 2, {"--table"});
  fail("run --table t.csv --out out --overlap -1", 2, {"--overlap", "-1"});
  fail("run --table t.csv --out out --shuffle edges", 2, {"samples|nodes"});
  fail("run --table t.csv --out out", 1, {"t.csv", "'b'", "-2"});
  fail("run --table cut.gz --out out", 1, {"cut.gz", "cut off"});
  fail("run --table t.csv --normalize none --metadata m.csv --out out", 1, {"m.csv", "no sample id"});
  write("indexed.csv", ",name,age\n0,a,1\n1,b,2\n");
  fail("run --table t.csv --normalize none --metadata indexed.csv --out out", 1,
       {"no sample id", "indexed.csv look like row numbers", "index=False"});
  fail("run --table t.csv --out t.csv", 1, {"choose a folder"});
  succeed("run --help");
  check_mentions(output, {"--permutations", "5000", "0.75", "95"});
  succeed("tune --help");
  check_mentions(output, {"0.5,0.75,0.9", "90,95,99", "2,3,5"});
}

TEST_CASE_FIXTURE(CohortShell, "figures from a run's files are those that the library draws") {
  succeed(run + "--enterotypes 3 --out out");
  const tmap::Table taxa = tmap::relative_abundance(tmap::read_table(path / "in/table.tsv"));
  tmap::Variables variables = tmap::encode(tmap::read_metadata(path / "in/metadata.tsv"), taxa.samples());
  variables.append(tmap::Variables(taxa));
  const auto [network, enrichment, enriched, declined] =
      tmap::analyze(tmap::Mapper{}, tmap::Safe{500}, taxa, variables);
  const auto plotted = [&](const std::string& flags) {
    succeed("plot --results out --out figure.svg " + flags);
    Drawn(read("figure.svg")).check_legible();
    return read("figure.svg");
  };
  // Scores are rounded in the files, which can move a colour by a step, so words and outlines are compared.
  const auto gist = [](const std::string& svg) {
    const Drawn drawn(svg);
    std::multiset<std::string> parts;
    for (const auto& text : drawn.texts) parts.insert(text.words);
    for (const auto& disc : drawn.discs)
      parts.insert(tmap::detail::message(disc.centre, disc.stroke, disc.hint));
    return parts;
  };
  const std::string last_feature = enriched.back().name;  // network.graphml lacks its means.

  CHECK(gist(plotted("--variable age")) ==
        gist(network_figure(network, {by_score(variables, enrichment, "age")})));
  CHECK(gist(plotted("--kind decline --variable age")) ==
        gist(network_figure(network, {by_score(variables, enrichment, "age", tmap::Direction::declined)})));
  for (const std::string& name : {std::string("age"), last_feature})
    CHECK(plotted("--kind mean --variable " + name) ==
          network_figure(network, {by_mean(network, variables, name)}));
  CHECK(plotted("--kind size --positions lens --width 85 --title T") ==
        network_figure(network, {}, {.width = 85, .title = "T", .placement = tmap::Placement::lens}));
  CHECK(plotted("--kind strata --source table") ==
        network_figure(
            network, {by_stratum(variables, stratify(network, variables, enrichment, tmap::Source::table))}));
  CHECK(gist(plotted("--kind ranking")) == gist(ranking_figure(enriched, origin(network).lens, variables)));
  CHECK(gist(plotted("--kind ordination")) ==
        gist(ordination_figure(ordinate_scores(variables, enrichment), enriched)));
  CHECK(gist(plotted("--kind coenrichment")) ==
        gist(coenrichment_figure(coenrichment(variables, enrichment))));
  CHECK(Drawn(plotted("--kind strata")).says("Enterotype"));
  for (const std::string_view kind : {"enrichment", "decline", "mean", "levels"})
    CHECK(Drawn(plotted("--kind " + std::string(kind))).discs.size() > num_vertices(network));
}

TEST_CASE_FIXTURE(CohortShell, "plot takes labels, inputs that have moved, and a network alone") {
  succeed(run + "--out out");
  const std::string plot = "plot --results out --out figure.svg ";
  write("labels.csv", "name,Label,Group\nage,体重 & <b>,Body\ndiet,,BODY\nnobody,x,\n");
  succeed(plot + "--kind ranking --labels labels.csv");
  check_mentions(output, {"did not score: 'nobody'", "Wrote the ranking figure to figure.svg"});
  const std::string ranking = read("figure.svg");
  CHECK((Drawn(ranking).says("体重 & <b>") && Drawn(ranking).says("Body") && !Drawn(ranking).says("BODY")));

  fs::rename(path / "in", path / "moved");
  fail(plot + "--kind ranking", 1, {"in/metadata.tsv", "--metadata", "--no-envfit"});
  CHECK(read("figure.svg") == ranking);
  succeed(plot + "--kind ranking --labels labels.csv --metadata moved/metadata.tsv");
  CHECK(read("figure.svg") == ranking);
  succeed(plot + "--kind ranking --no-envfit");
  succeed(plot + "--kind mean --variable age");
  const std::string ages = read("figure.svg");

  succeed("network --table moved/table.tsv --out out");
  succeed(plot);
  check_mentions(output, {"the size figure"});
  succeed(plot + "--variable age --metadata moved/metadata.tsv");
  CHECK(read("figure.svg") == ages);
  fail(plot + "--kind strata", 1, {"out/strata.tsv", "tmap run"});
}

TEST_CASE_FIXTURE(CohortShell,
                  "plot makes the run's very values again, though the run left out emptied samples") {
  const tmap::Table counts = tmap::simulate({.samples = 300, .features = 60}).table;
  Eigen::MatrixXd cells = Eigen::MatrixXd::Zero(300, 61);
  for (Index i = 30; i < 300; ++i)
    counts.for_each_cell(i, [&](Index feature, double count) { cells(i, feature) = count; });
  cells.col(60).head(30).setConstant(1000);  // All that these samples have is too rare to be kept.
  write("some.tsv", text_of(tmap::Table(cells, counts.samples())));
  for (const std::string steps : {"", "--rarefy 200", "--normalize standardize --metric cosine"}) {
    CAPTURE(steps);
    succeed("run --table some.tsv --samples-in rows --permutations 500 --min-prevalence 0.5 --out out " +
            steps);
    check_mentions(output, {"270 samples are used"});
    succeed("plot --results out --kind mean --out saved.svg");
    succeed("plot --results out --kind mean --out again.svg --table some.tsv");
    CHECK(read("again.svg") == read("saved.svg"));
  }
}

TEST_CASE_FIXTURE(CohortShell, "plot names the file and the cure, and overwrites nothing of others'") {
  succeed(run + "--out out");
  const std::string plot = "plot --results out --out figure.svg ";
  fail("plot --results in --out figure.svg", 1, {"in: ", "run.json", "tmap run"});
  fail("plot --results out --out figure.png", 1, {"figure.png", ".svg"});
  fail("plot --results out --out in", 1, {"this is a folder"});
  fail(plot + "--variable AGE", 1, {"out/summary.tsv", "'AGE'", "'age'"});
  fail(plot + "--kind mean --variable nobody", 1, {"'nobody'", "--metadata"});
  fail(plot + "--kind ranking --positions lens", 2, {"--positions has no effect"});
  fail(plot + "--labels in/metadata.tsv", 1, {"in/metadata.tsv", "'label' or 'group'"});

  const std::string scores = read("out/scores.tsv");
  write("out/scores.tsv", "node\trenamed" + scores.substr(std::string("node\tage").size()));
  fail(plot + "--variable age", 1, {"out/scores.tsv", "no scores for 'age'"});
  write("out/scores.tsv", scores.substr(0, scores.find("\n5\t") + 1));
  fail(plot, 1, {"out/scores.tsv", "5 rows", "run again"});
  write("out/coenrichment.tsv", "source\ttarget\tweight\nage\tstranger\t3\n");
  fail(plot + "--kind coenrichment", 1, {"out/coenrichment.tsv, line 2", "'stranger'"});
  CHECK(!fs::exists(path / "figure.svg"));

  write("figure.svg", "mine");
  fail(plot + "--kind size", 1, {"figure.svg"});
  CHECK(read("figure.svg") == "mine");
}

TEST_CASE_FIXTURE(CohortShell, "a wide table is scored in blocks, and its summary is the same") {
  succeed(run + "--out whole");
  succeed(run + "--keep-scores 3 --focus taxon_60 --out some");
  check_mentions(output, {"of 60 features", "--keep-scores"});
  for (const std::string name : {"summary.tsv", "summary_declined.tsv", "associations.tsv"})
    CHECK(read("some/" + name) == read("whole/" + name));
  const tmap::Table kept = tmap::read_table(path / "some/scores.tsv");
  const tmap::Table all = tmap::read_table(path / "whole/scores.tsv");
  CHECK(kept.feature_count() == all.feature_count() - 60 + 4);
  CHECK(kept.features().back() == "taxon_60");
  CHECK(kept.to_dense() ==
        tmap::select_features(all, tmap::detail::find_each(kept.features(), all.features())).to_dense());
  CHECK(record("some")["counts"]["variables"] == all.feature_count());
  CHECK(record("some")["counts"]["variables_by_node"] == kept.feature_count());
  succeed("plot --results some --source table --top 3 --out leaders.svg");
  const Names ranked = tmap::read_metadata(path / "some/summary.tsv").samples;
  const auto dropped = std::ranges::find_if(
      ranked, [&](const std::string& name) { return std::ranges::count(kept.features(), name) == 0; });
  for (const std::string kind : {"enrichment", "coenrichment"})
    fail("plot --results some --kind " + kind + " --variable " + *dropped + " --out x.svg", 1,
         {*dropped, "--keep-scores"});
  CHECK(record("some")["left_out"] == record("whole")["left_out"]);
}

TEST_CASE_FIXTURE(Shell, "a run says when it approximates") {
  succeed("simulate --samples 8200 --features 12 --format biom --out in");
  succeed("network --table in/table.biom --exact-up-to 8000 --resolution 20 --out out");
  check_mentions(output, {"approximation"});
  CHECK(record("out")["landmarks"] == 1024);
  CHECK(record("out")["eps_samples"] == 8192);
}

TEST_CASE_FIXTURE(CohortShell,
                  "a run that cannot fit in --memory is refused, and the limit changes no result") {
  succeed(run + "--out roomy");
  succeed(run + "--memory 0.1 --threads 64 --out tight");
  CHECK(files("tight", ".tsv") == files("roomy", ".tsv"));
  fail(run + "--memory 0.01 --out refused", 1,
       {"needs about 0.", "--memory allows 0.01 GB", "--score metadata"});
  std::string ten_axes = "network --table in/table.tsv --filter columns --columns";
  for (int taxon = 1; taxon <= 10; ++taxon) ten_axes += " taxon_" + std::to_string(taxon);
  fail(ten_axes + " --memory 0.1 --out refused", 1, {"the network 0.22 GB"});
  CHECK(!fs::exists(path / "refused"));
  fail("test --table in/table.tsv --metadata in/metadata.tsv --memory 0.0001 --out tests", 1,
       {"memory budget"});
}

TEST_CASE("scores by node are kept for ten million, but for at least 1,000 features") {
  CHECK(tmap::RunSettings().most_kept_features(2'000) == 5'000);
  CHECK(tmap::RunSettings().most_kept_features(50'000) == 1'000);
  CHECK(tmap::RunSettings{.kept_features = 3}.most_kept_features(50'000) == 3);
}

TEST_CASE_FIXTURE(CohortShell, "--where gives what a table of those samples alone would") {
  const tmap::Cohort cohort = tmap::simulate({.samples = 300, .features = 60});
  Indices chosen;
  for (Index i = 0; i < 300; ++i) {
    const std::string& diet = cohort.metadata.column("diet").cells[i];
    if ((diet == "vegan" || diet == "omnivore") && cohort.metadata.column("left_handed").cells[i] == "no")
      chosen.push_back(i);
  }
  write("some.tsv", text_of(tmap::select_samples(cohort.table, chosen)));
  succeed("run --table some.tsv --metadata in/metadata.tsv --permutations 500 --out alone");
  succeed(run + "--where diet=Vegan left_handed=no --where diet=omnivore --out chosen");
  check_mentions(output,
                 {"Read 300 samples", tmap::detail::message("; ", chosen.size(), " samples are used")});
  CHECK(files("chosen", ".tsv") == files("alone", ".tsv"));
  CHECK(record("chosen")["where"] == "diet is Vegan or omnivore, and left_handed is no");
  CHECK(read("chosen/run.json").find("metadata row") == std::string::npos);

  fail(run + "--where diet=raw --out none", 1, {"'raw'", "'diet'", "'vegan'"});
  fail(run + "--where diets=vegan --out none", 1, {"no column called 'diets'"});
  fail(run + "--where vegan --out none", 2, {"--where", "COLUMN=LEVEL"});
  fail("run --table in/table.tsv --where diet=vegan --out none", 1, {"needs metadata"});
}
