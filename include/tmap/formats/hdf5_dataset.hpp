#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <memory_resource>
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include <tmap/core/execution.hpp>
#include <tmap/core/huge_pages.hpp>
#include <tmap/formats/hdf5.hpp>
#include <tmap/formats/unpacking.hpp>
#include <tmap/io/input.hpp>
#include <tmap/io/text.hpp>

namespace tmap::inline v0::detail {

/// An HDF5 file, read from memory. It is never allowed to lead to another file.
class Hdf5File {
 public:
  explicit Hdf5File(Input& input) : name_(input.name()), file_(open(input.take_all())) {
    const auto refuse = [](auto... /*details*/) -> herr_t { return -1; };
    H5Pset_elink_cb(*access_, refuse, nullptr);
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] bool contains(const std::string& path) const {
    return H5Lexists(*file_, path.c_str(), *access_) > 0;
  }

  [[nodiscard]] Hdf5Handle dataset(const std::string& path) const {
    return {H5Dopen2(*file_, path.c_str(), *access_), quote(path)};
  }

  /// The names in a group, if it is there.
  [[nodiscard]] Names list(const std::string& group) const {
    Names names;
    const auto add = [](hid_t /*group*/, const char* name, const auto* /*link*/, void* list) -> herr_t {
      static_cast<Names*>(list)->emplace_back(name);
      return 0;
    };
    if (contains(group))
      H5Literate_by_name(*file_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names, *access_);
    return names;
  }

 private:
  Hdf5Handle open(std::string bytes) {
    size_ = bytes.size();
    const Hdf5Handle access = Hdf5Session::memory_access();
    Hdf5Handle::check(H5Pset_file_image(*access, bytes.data(), bytes.size()), "the HDF5 data");
    std::string().swap(bytes);  // HDF5 has its own copy.
    return {H5Fopen(Hdf5Session::file_name, H5F_ACC_RDONLY, *access), "the end of the HDF5 data"};
  }

  Hdf5Session session_;
  std::string name_;
  std::size_t size_ = 0;
  Hdf5Handle access_{H5Pcreate(H5P_DATASET_ACCESS), "HDF5"};
  Hdf5Handle file_;
};

/// A list or a matrix in an `Hdf5File`.
class Hdf5Dataset {
 public:
  Hdf5Dataset(const Hdf5File& file, const std::string& path)
      : file_(&file), what_(quote(path)), dataset_(file.dataset(path)), type_(H5Dget_type(*dataset_), what_) {
    const Hdf5Handle layout(H5Dget_create_plist(*dataset_), what_);
    if (H5Pget_layout(*layout) == H5D_VIRTUAL || H5Pget_external_count(*layout) != 0)
      throw InvalidArgument(what_ + " is kept in another file; write the table as one file");
    if (H5Pall_filters_avail(*layout) == 0)
      throw InvalidArgument(
          what_ + " is compressed in a way that is not read; write the table with gzip compression");
    const Hdf5Handle space(H5Dget_space(*dataset_), what_);
    const int rank = H5Sget_simple_extent_ndims(*space);
    std::array<hsize_t, 2> sizes{1, 1};
    Hdf5Handle::check(rank < 1 || rank > 2 ? -1 : H5Sget_simple_extent_dims(*space, sizes.data(), nullptr),
                      what_);
    // A dataset may claim any size without storing it.
    const double bytes = static_cast<double>(sizes[0]) * static_cast<double>(std::max<hsize_t>(sizes[1], 1)) *
                         static_cast<double>(std::max<std::size_t>(H5Tget_size(*type_), 1));
    check_unpacking(file.name(), file.size(), static_cast<std::size_t>(std::min(bytes, 1e18)));
    rows_ = static_cast<Index>(sizes[0]);
    width_ = static_cast<Index>(std::min<hsize_t>(sizes[1], std::numeric_limits<Index>::max()));
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] bool is_text() const { return H5Tget_class(*type_) == H5T_STRING; }
  /// As h5py stores True and False.
  [[nodiscard]] bool is_boolean() const { return H5Tget_class(*type_) == H5T_ENUM; }

  template <class Number>
  [[nodiscard]] std::vector<Number> numbers(const Execution& execution = {}) const {
    constexpr hsize_t rows_at_once = hsize_t{1} << 22U;
    std::vector<Number> values;
    values.reserve(rows_ * width_);
    prefer_huge_pages(values.data(), rows_ * width_);
    const Hdf5Handle stored(H5Dget_space(*dataset_), what_);
    for (std::array<hsize_t, 2> first{}; std::ssize(values) < rows_ * width_; first[0] += rows_at_once) {
      execution.stop_if_cancelled();
      const std::array<hsize_t, 2> sizes{std::min<hsize_t>(rows_at_once, rows_ - first[0]),
                                         static_cast<hsize_t>(width_)};
      H5Sselect_hyperslab(*stored, H5S_SELECT_SET, first.data(), nullptr, sizes.data(), nullptr);
      const Hdf5Handle room(H5Screate_simple(H5Sget_simple_extent_ndims(*stored), sizes.data(), nullptr),
                            what_);
      values.resize(values.size() + sizes[0] * sizes[1]);
      Hdf5Handle::check(H5Dread(*dataset_, hdf5_number_type<Number>(), *room, *stored, H5P_DEFAULT,
                                &values[first[0] * sizes[1]]),
                        what_);
    }
    return values;
  }

  /// One for each row. The cells of a matrix's row are joined with semicolons, up to the last that is not
  /// empty.
  [[nodiscard]] Names texts() const {
    if (rows_ > limits::ids)
      throw InvalidArgument(message(what_, " has more rows than the limit of ", limits::ids));
    Names joined(rows_);
    const auto add = [&](Index place, std::string_view text) {
      if (find_non_text(text) != std::string_view::npos)
        throw InvalidArgument(
            message(what_, ", entry ", place / width_ + 1, ", is not UTF-8 text; write the table again"));
      std::string& row = joined[place / width_];
      row.append(place % width_ == 0 ? "" : ";").append(text);
      if (place % width_ == width_ - 1 && width_ > 1) row.erase(row.find_last_not_of(';') + 1);
    };
    if (rows_ * width_ == 0) return joined;
    if (H5Tis_variable_str(*type_) > 0) {
      Strings strings(*file_);  // NOLINT(misc-const-correctness): HDF5 fills it
      std::vector<const char*> pointers(rows_ * width_);
      read(*hdf5_text_type(H5Tget_cset(*type_)), static_cast<void*>(pointers.data()), strings.transfer());
      for (Index place = 0; place < std::ssize(pointers); ++place)
        add(place, pointers[place] == nullptr ? "" : pointers[place]);
    } else {
      const std::size_t size = H5Tget_size(*type_);
      std::string bytes(rows_ * width_ * size, '\0');
      read(*type_, bytes.data());
      for (Index place = 0; place < rows_ * width_; ++place) {
        const std::string_view padded = std::string_view(bytes).substr(place * size, size);
        add(place, padded.substr(0, padded.find('\0')));
      }
    }
    return joined;
  }

 private:
  /// The memory that HDF5 puts strings in: quicker than its own, freed even if reading fails, and limited,
  /// because every entry may point at the same long string.
  class Strings {
   public:
    explicit Strings(const Hdf5File& file) : room_(limits::freely_unpacked_bytes + 2 * file.size()) {
      H5Pset_vlen_mem_manager(*transfer_, allocate, this, [](void* /*memory*/, void* /*self*/) {}, nullptr);
    }

    [[nodiscard]] hid_t transfer() const { return *transfer_; }

   private:
    static void* allocate(std::size_t size, void* self) noexcept try {
      auto& strings = *static_cast<Strings*>(self);
      if (size > strings.room_) return nullptr;
      strings.room_ -= size;
      return strings.memory_.allocate(size, 1);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }

    std::size_t room_;
    std::pmr::monotonic_buffer_resource memory_;
    Hdf5Handle transfer_{H5Pcreate(H5P_DATASET_XFER), "HDF5"};
  };

  void read(hid_t type, void* into, hid_t transfer = H5P_DEFAULT) const {
    Hdf5Handle::check(H5Dread(*dataset_, type, H5S_ALL, H5S_ALL, transfer, into), what_);
  }

  const Hdf5File* file_;
  std::string what_;
  Hdf5Handle dataset_;
  Hdf5Handle type_;
  Index rows_ = 0;
  Index width_ = 0;
};

}  // namespace tmap::inline v0::detail
