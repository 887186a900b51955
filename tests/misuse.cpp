// Each definition breaks one contract. It must fail to compile, with a short message that names the concept.

#include <tmap/analyze.hpp>
#include <tmap/mapper.hpp>

tmap::Index misuse(const tmap::Table& table) {
  [[maybe_unused]] const auto wrong = [](int number) { return number; };
#if defined(BREAK_Filter)
  const tmap::Mapper mapper{wrong};
#elif defined(BREAK_Cover)
  const tmap::Mapper mapper{tmap::Pcoa{}, wrong};
#elif defined(BREAK_Clusterer)
  const tmap::Mapper mapper{tmap::Pcoa{}, tmap::GridCover{}, wrong};
#elif defined(BREAK_Metric)
  const tmap::Mapper mapper{tmap::Pcoa{}, tmap::GridCover{}, tmap::Dbscan{}, wrong};
#else
  const tmap::Mapper mapper{};
#endif
#if defined(BREAK_EnrichmentScorer)
  tmap::analyze(mapper, wrong, table, tmap::Variables(table));
#endif
  return tmap::node_count(mapper(table));
}
