#pragma once

#include <concepts>
#include <cstddef>
#include <mutex>
#include <string>
#include <utility>

#include <hdf5.h>

#include <tmap/core/error.hpp>

namespace tmap::inline v0::detail {

/// Owns one of HDF5's objects. Throws `InvalidArgument` if the call that should have made it failed.
class Hdf5Handle {
 public:
  Hdf5Handle(hid_t id, const std::string& what) : id_(id) { check(id, what); }
  Hdf5Handle(Hdf5Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Hdf5Handle(const Hdf5Handle&) = delete;
  Hdf5Handle& operator=(const Hdf5Handle&) = delete;
  Hdf5Handle& operator=(Hdf5Handle&&) = delete;

  ~Hdf5Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  hid_t operator*() const { return id_; }

  /// Throws if one of HDF5's calls reports a failure.
  static void check(std::signed_integral auto status, const std::string& what) {
    if (status < 0) throw InvalidArgument(what + " is missing, damaged or cut off; get the file again");
  }

 private:
  hid_t id_;
};

/// While it lives, this thread has HDF5 to itself, and HDF5 prints nothing.
class Hdf5Session {
 public:
  Hdf5Session() {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }

  Hdf5Session(const Hdf5Session&) = delete;
  Hdf5Session(Hdf5Session&&) = delete;
  Hdf5Session& operator=(const Hdf5Session&) = delete;
  Hdf5Session& operator=(Hdf5Session&&) = delete;
  ~Hdf5Session() { H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_); }

  /// Files are in memory alone. HDF5 wants a name for each all the same, which no file on disk may have.
  static constexpr const char* file_name = "tmap in memory/\1";

  static Hdf5Handle memory_access() {
    Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS), "HDF5");
    Hdf5Handle::check(H5Pset_fapl_core(*access, std::size_t{1} << 20U, false), "HDF5");
    return access;
  }

 private:
  static inline std::mutex mutex;
  std::scoped_lock<std::mutex> lock_{mutex};
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

/// A type for strings of any length.
inline Hdf5Handle hdf5_text_type(H5T_cset_t characters = H5T_CSET_UTF8) {
  Hdf5Handle type(H5Tcopy(H5T_C_S1), "HDF5");
  H5Tset_size(*type, H5T_VARIABLE);
  H5Tset_cset(*type, characters);
  return type;
}

template <class Number>
hid_t hdf5_number_type() {
  if constexpr (std::same_as<Number, double>) return H5T_NATIVE_DOUBLE;
  return sizeof(Number) == 8 ? H5T_NATIVE_INT64 : H5T_NATIVE_INT32;
}

}  // namespace tmap::inline v0::detail
