// Calls each library behind tmap::formats, through the lightest header that uses it.

#include <iostream>
#include <string>

#include <tmap/formats/gzip.hpp>
#include <tmap/formats/hdf5.hpp>
#include <tmap/formats/json.hpp>
#include <tmap/formats/xml.hpp>
#include <tmap/formats/zip.hpp>

int main() {
  using namespace std::string_literals;
  using namespace tmap::detail;
  int failures = 0;
  const auto check = [&](const char* library, bool works) {
    std::cout << library << (works ? " works\n" : " fails\n");
    failures += works ? 0 : 1;
  };

  const auto letter_a = "\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b\x04\0\x43\xbe\xb7\xe8\x01\0\0\0"s;
  check("zlib", gunzip({"a.gz", letter_a}).take_all() == "a");

  tmap::Input empty_archive("empty.zip", "PK\5\6" + std::string(18, '\0'));
  check("libzip", Zip(empty_archive).entries().empty());

  std::string text;
  XmlReader xml({"a.xml", "<a>b</a>"}, {[](auto, const auto&) {}, [&](auto, auto inside) { text = inside; }});
  while (xml.advance()) {
  }
  check("Expat", text == "b");

  // A dataset cannot be read or written as BIOM stores it unless HDF5 was built with zlib.
  check("HDF5", H5Tis_variable_str(*hdf5_text_type()) > 0 && H5Zfilter_avail(H5Z_FILTER_DEFLATE) > 0);
  check("nlohmann-json", Json::parse("[1, 2]").size() == 2);
  return failures;
}
