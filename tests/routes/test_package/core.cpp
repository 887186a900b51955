// Needs C++20, Eigen and Boost.Graph, and little time to compile.

#include <tmap/network/network.hpp>

int main() {
  tmap::Network network(2);
  add_edge(0, 1, network);
  return num_edges(network) == 1 ? 0 : 1;
}
