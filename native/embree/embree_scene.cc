#include "embree_scene.h"

#include <mutex>
#include <string>

namespace rayrover {
namespace {

// A device is slow to make, so the scenes that live at one time share one.
std::shared_ptr<RTCDeviceTy> SharedDevice() {
  static std::mutex mutex;
  static std::weak_ptr<RTCDeviceTy> last;
  const std::lock_guard lock(mutex);
  if (auto device = last.lock()) return device;
  // The thread that asks for a build does it, so no pool of Embree's stays behind.
  const RTCDevice handle = rtcNewDevice("threads=1");
  if (!handle) throw std::runtime_error("Embree does not run on this processor.");
  const std::shared_ptr<RTCDeviceTy> device(handle, rtcReleaseDevice);
  last = device;
  return device;
}

// Embree's coherent traversal loses rays with a component that is negative but all but zero, as
// rounding leaves in the scan of an upside-down sensor.
float Flush(float component) { return std::abs(component) < 1e-12f ? 0 : component; }

}  // namespace

EmbreeScene::EmbreeScene(const Mesh& mesh, bool best)
    : device_(SharedDevice()), scene_(rtcNewScene(device_.get()), rtcReleaseScene) {
  ThrowIfFailed();
  // Without ROBUST a ray can slip between two triangles that share an edge.
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
  rtcSetSceneBuildQuality(scene_.get(), best ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM);
  if (mesh.size() > 0) {
    const std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)> geometry(
        rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
    ThrowIfFailed();
    rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh.vertices.data(), 0, 3 * sizeof(float),
                               mesh.vertices.size() / 3);
    rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh.triangles.data(), 0, 3 * sizeof(uint32_t), mesh.size());
    rtcCommitGeometry(geometry.get());
    rtcAttachGeometry(scene_.get(), geometry.get());
  }
  rtcCommitScene(scene_.get());
  ThrowIfFailed();
}

void EmbreeScene::ThrowIfFailed() const {
  const RTCError error = rtcGetDeviceError(device_.get());
  if (error != RTC_ERROR_NONE) {
    throw std::runtime_error("Embree could not build the scene: error " + std::to_string(error));
  }
}

void EmbreeScene::TracePackets(const TileRays& rays, TileHits& hits) const {
  alignas(32) static constexpr int kValid[kPacketRays] = {-1, -1, -1, -1, -1, -1, -1, -1};
  RTCRayHit8 query = {};
  RTCRay8& ray = query.ray;
  float* const origins[3] = {ray.org_x, ray.org_y, ray.org_z};
  float* const directions[3] = {ray.dir_x, ray.dir_y, ray.dir_z};
  for (int axis = 0; axis < 3; axis++) std::fill_n(origins[axis], kPacketRays, rays.origin[axis]);
  std::fill_n(ray.mask, kPacketRays, ~0u);
  for (int p = 0; p < rays.packets; p++) {
    for (int axis = 0; axis < 3; axis++) {
      if (rays.origins) std::copy_n(rays.origins[p].along[axis], kPacketRays, origins[axis]);
      const float* components = rays.directions[p].along[axis];
      std::transform(components, components + kPacketRays, directions[axis], Flush);
    }
    std::copy_n(hits.ranges + p * kPacketRays, kPacketRays, ray.tfar);
    std::fill_n(query.hit.geomID, kPacketRays, RTC_INVALID_GEOMETRY_ID);
    std::fill_n(query.hit.primID, kPacketRays, kNoHit);
#if EMBREE_MAJOR == 3
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcIntersect8(kValid, scene_.get(), &context, &query);
#else
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcIntersect8(kValid, scene_.get(), &query, &arguments);
#endif
    std::copy_n(ray.tfar, kPacketRays, hits.ranges + p * kPacketRays);
    std::copy_n(query.hit.primID, kPacketRays, hits.numbers + p * kPacketRays);
  }
}

void EmbreeScene::TraceSingly(const TileRays& rays, TileHits& hits) const {
  for (int at = 0; at < rays.packets * kPacketRays; at++) {
    const int p = at / kPacketRays, lane = at % kPacketRays;
    const auto origin = [&](int axis) {
      return rays.origins ? rays.origins[p].along[axis][lane] : rays.origin[axis];
    };
    const auto& along = rays.directions[p].along;
    RTCRayHit query;
    query.ray = {
        origin(0),       origin(1), origin(2), 0, along[0][lane], along[1][lane], along[2][lane], 0,
        hits.ranges[at], ~0u,       0,         0};
    query.hit.geomID = query.hit.primID = kNoHit;
#if EMBREE_MAJOR == 3
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_.get(), &context, &query);
#else
    rtcIntersect1(scene_.get(), &query);
#endif
    hits.ranges[at] = query.ray.tfar;
    hits.numbers[at] = query.hit.primID;
  }
}

}  // namespace rayrover
