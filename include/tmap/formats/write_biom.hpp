#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <ostream>
#include <string>
#include <vector>

#include <tmap/data/select.hpp>
#include <tmap/formats/hdf5.hpp>
#include <tmap/version.hpp>

namespace tmap::inline v0 {

namespace detail {

class BiomWriter {
 public:
  explicit BiomWriter(const Table& table) {
    const int filled = add_axis("sample", table);
    add_axis("observation", transpose(table));
    add_attribute("id", "No Table ID");
    add_attribute("type", "OTU table");
    add_attribute("format-url", "http://biom-format.org");
    add_attribute("generated-by", message("tmap ", version).c_str());
    add_attribute("creation-date", "1970-01-01T00:00:00");  // So that the same table gives the same bytes.
    const std::array shape{static_cast<int>(table.feature_count()), static_cast<int>(table.sample_count())};
    add_attribute("format-version", H5T_NATIVE_INT, *list_space(2), std::array{2, 1}.data());
    add_attribute("shape", H5T_NATIVE_INT, *list_space(2), shape.data());
    add_attribute("nnz", H5T_NATIVE_INT, *scalar_, &filled);
  }

  void write(std::ostream& out) const {
    Hdf5Handle::check(H5Fflush(*file_, H5F_SCOPE_GLOBAL), "HDF5");
    std::string bytes(std::max<Index>(H5Fget_file_image(*file_, nullptr, 0), 0), '\0');
    Hdf5Handle::check(H5Fget_file_image(*file_, bytes.data(), bytes.size()), "HDF5");
    out << bytes;
  }

 private:
  static Hdf5Handle list_space(hsize_t size) { return {H5Screate_simple(1, &size, nullptr), "HDF5"}; }

  static Hdf5Handle untimed(hid_t kind) {
    Hdf5Handle properties(H5Pcreate(kind), "HDF5");
    H5Pset_obj_track_times(*properties, false);
    return properties;
  }

  void add_attribute(const char* name, hid_t type, hid_t space, const void* value) const {
    const Hdf5Handle attribute(H5Acreate2(*file_, name, type, space, H5P_DEFAULT, H5P_DEFAULT), name);
    Hdf5Handle::check(H5Awrite(*attribute, type, value), name);
  }

  void add_attribute(const char* name, const char* text) const {
    add_attribute(name, *hdf5_text_type(), *scalar_, static_cast<const void*>(&text));
  }

  template <class Value>
  void add_list(const std::string& path, hid_t type, const std::vector<Value>& values) const {
    const Hdf5Handle layout = untimed(H5P_DATASET_CREATE);
    if (const hsize_t chunk = std::min<hsize_t>(values.size(), 1U << 16U); chunk > 0) {
      H5Pset_chunk(*layout, 1, &chunk);
      H5Pset_shuffle(*layout);
      H5Pset_deflate(*layout, 1);
    }
    const Hdf5Handle dataset(
        H5Dcreate2(*file_, path.c_str(), type, *list_space(values.size()), H5P_DEFAULT, *layout, H5P_DEFAULT),
        path);
    if (!values.empty())
      Hdf5Handle::check(
          H5Dwrite(*dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, static_cast<const void*>(values.data())),
          path);
  }

  /// Stores the table compressed by row, and gives the number of its cells.
  int add_axis(const std::string& axis, const Table& table) {
    for (const char* group : {"", "/matrix", "/metadata", "/group-metadata"})
      const Hdf5Handle created(
          H5Gcreate2(*file_, (axis + group).c_str(), H5P_DEFAULT, *untimed(H5P_GROUP_CREATE), H5P_DEFAULT),
          axis);
    std::vector<const char*> ids;
    std::vector<int> starts{0};
    std::vector<int> indices;
    std::vector<double> values;
    for (Index row = 0; row < table.sample_count(); ++row) {
      table.for_each_cell(row, [&](Index column, double value) {
        if (value == 0) return;
        indices.push_back(static_cast<int>(column));
        values.push_back(value);
      });
      require(std::ssize(values) <= std::numeric_limits<int>::max(), "the number of filled cells",
              values.size(), "below 2^31 for BIOM");
      starts.push_back(static_cast<int>(values.size()));
      ids.push_back(table.samples()[row].c_str());
    }
    add_list(axis + "/ids", *hdf5_text_type(), ids);
    add_list(axis + "/matrix/indptr", H5T_NATIVE_INT, starts);
    add_list(axis + "/matrix/indices", H5T_NATIVE_INT, indices);
    add_list(axis + "/matrix/data", H5T_NATIVE_DOUBLE, values);
    return starts.back();
  }

  Hdf5Session session_;
  Hdf5Handle scalar_{H5Screate(H5S_SCALAR), "HDF5"};
  Hdf5Handle file_{H5Fcreate(Hdf5Session::file_name, H5F_ACC_TRUNC, *untimed(H5P_FILE_CREATE),
                             *Hdf5Session::memory_access()),
                   "HDF5"};
};

}  // namespace detail

/// BIOM 2.1, which QIIME 2 imports. Open the stream in binary mode.
inline void write_biom(std::ostream& out, const Table& table) { detail::BiomWriter(table).write(out); }

}  // namespace tmap::inline v0
