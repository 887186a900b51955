#pragma once

#include <cerrno>
#include <filesystem>
#include <memory>
#include <string>

#include <zlib.h>

#include <tmap/io/text_file.hpp>

namespace tmap::inline v0 {

/// Like `load_file`, but a gzipped file is unpacked. Needs the `tmap::formats` target.
inline TextFile load_unpacked(const std::filesystem::path& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.string().c_str(), "rb"), gzclose);
  if (!file) detail::throw_unreadable(path, errno);
  TextFile loaded{path.string(), {}};
  std::string block(std::size_t{1} << 18U, '\0');
  for (int size = 0; (size = gzread(file.get(), block.data(), static_cast<unsigned>(block.size()))) > 0;)
    loaded.text.append(block, 0, size);

  const int system_error = errno;
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) detail::throw_unreadable(path, system_error);
  if (status != Z_OK)
    throw FileError(loaded.name + ": the gzip data is damaged or cut off; get the file again");
  return loaded;
}

}  // namespace tmap::inline v0
