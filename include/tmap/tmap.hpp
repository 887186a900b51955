#pragma once

/// The whole library but for files, which are in <tmap/io/...>.

#include <tmap/analysis.hpp>
#include <tmap/analyze.hpp>
#include <tmap/cluster/hdbscan.hpp>
#include <tmap/cluster/k_medoids.hpp>
#include <tmap/cluster/linkage.hpp>
#include <tmap/cluster/one_cluster.hpp>
#include <tmap/cover/balanced_cover.hpp>
#include <tmap/cover/ball_cover.hpp>
#include <tmap/data/distance_matrix.hpp>
#include <tmap/data/encode.hpp>
#include <tmap/data/simulate.hpp>
#include <tmap/data/taxonomy.hpp>
#include <tmap/data/transforms.hpp>
#include <tmap/enrich/safe.hpp>
#include <tmap/enrich/summary.hpp>
#include <tmap/filter/centrality.hpp>
#include <tmap/filter/columns.hpp>
#include <tmap/filter/density.hpp>
#include <tmap/filter/given_lens.hpp>
#include <tmap/filter/joined.hpp>
#include <tmap/filter/mds.hpp>
#include <tmap/filter/pca.hpp>
#include <tmap/filter/tsne.hpp>
#include <tmap/filter/umap.hpp>
#include <tmap/mapper.hpp>
#include <tmap/metric/centred.hpp>
#include <tmap/metric/presence.hpp>
#include <tmap/metric/unifrac.hpp>
#include <tmap/metric/whitened.hpp>
#include <tmap/network/queries.hpp>
#include <tmap/stats/anosim.hpp>
#include <tmap/stats/envfit.hpp>
#include <tmap/stats/permanova.hpp>
#include <tmap/version.hpp>
