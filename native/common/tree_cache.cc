#include "tree_cache.h"

#include <sys/stat.h>
#include <utime.h>

#include <cinttypes>
#include <cstdio>
#include <memory>

#include "digest.h"

namespace rayrover {
namespace {

// Raise it whenever a Bvh's layout or meaning changes.
constexpr uint64_t kVersion = 2;

// A file is this, and then the three arrays of a Bvh as they lie in memory.
struct Header {
  uint64_t version, mesh[2], nodes, leaves, digests[3];

  double FileSize() const {
    return sizeof *this + 1.0 * nodes * sizeof(Bvh::Node) +
           1.0 * leaves * (sizeof(Bvh::Leaf) + Bvh::kWidth * sizeof(uint32_t));
  }
};

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

template <typename Array>
uint64_t DigestAll(const Array& array) {
  return Digest(array.data(), array.size() * sizeof array[0]);
}

template <typename Array>
bool ReadArray(FILE* file, Array& array, size_t size, uint64_t digest) {
  array.resize(size);
  return fread(array.data(), sizeof array[0], size, file) == size && DigestAll(array) == digest;
}

template <typename Array>
bool WriteArray(FILE* file, const Array& array) {
  return fwrite(array.data(), sizeof array[0], array.size(), file) == array.size();
}

bool Read(const std::string& path, const Header& wanted, Bvh& bvh) {
  const File file(fopen(path.c_str(), "rb"), fclose);
  Header found;
  struct stat status;
  return file && fread(&found, sizeof found, 1, file.get()) == 1 && found.version == kVersion &&
         found.mesh[0] == wanted.mesh[0] && found.mesh[1] == wanted.mesh[1] &&
         fstat(fileno(file.get()), &status) == 0 && status.st_size == found.FileSize() &&
         ReadArray(file.get(), bvh.nodes, found.nodes, found.digests[0]) &&
         ReadArray(file.get(), bvh.leaves, found.leaves, found.digests[1]) &&
         ReadArray(file.get(), bvh.triangles, Bvh::kWidth * found.leaves, found.digests[2]);
}

// A reader that comes too early finds a damaged file, and builds its own.
void Write(const std::string& path, const Header& header, const Bvh& bvh) {
  const File file(fopen(path.c_str(), "wb"), fclose);
  if (!file) return;
  const bool whole = fwrite(&header, sizeof header, 1, file.get()) == 1 &&
                     WriteArray(file.get(), bvh.nodes) && WriteArray(file.get(), bvh.leaves) &&
                     WriteArray(file.get(), bvh.triangles) && fflush(file.get()) == 0;
  if (!whole) remove(path.c_str());
}

}  // namespace

Bvh TreeCache::Get(const Mesh& mesh) const {
  if (folder.empty()) return Bvh(mesh);
  Header header = {kVersion, {DigestAll(mesh.vertices), DigestAll(mesh.triangles)}, 0, 0, {}};
  char name[48];
  snprintf(name, sizeof name, "/%016" PRIx64 "%016" PRIx64 ".tree", header.mesh[0], header.mesh[1]);
  const std::string path = folder + name;
  if (Bvh stored; Read(path, header, stored)) {
    // The files that have gone unused for longest are the first to be deleted.
    utime(path.c_str(), nullptr);
    return stored;
  }
  Bvh bvh(mesh);
  header.nodes = bvh.nodes.size();
  header.leaves = bvh.leaves.size();
  header.digests[0] = DigestAll(bvh.nodes);
  header.digests[1] = DigestAll(bvh.leaves);
  header.digests[2] = DigestAll(bvh.triangles);
  if (header.FileSize() <= most_bytes) Write(path, header, bvh);
  return bvh;
}

}  // namespace rayrover
