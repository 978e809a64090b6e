import geodesic from 'geographiclib-geodesic';
import type { GeographicOrigin } from './scene.js';

/** Where a point of a world is on WGS 84. The plane z = 0 follows the ellipsoid, as a sea does. */
export function toGeodetic(
  origin: GeographicOrigin,
  x: number,
  y: number,
  z: number,
): { latitude: number; longitude: number; altitude: number } {
  const bearing = 90 - ((Math.atan2(y, x) + origin.heading) * 180) / Math.PI;
  const { lat2 = NaN, lon2 = NaN } = geodesic.Geodesic.WGS84.Direct(
    origin.latitude,
    origin.longitude,
    bearing,
    Math.hypot(x, y),
  );
  return { latitude: lat2, longitude: lon2, altitude: origin.elevation + z };
}

/** The reverse of `toGeodetic`. */
export function fromGeodetic(
  origin: GeographicOrigin,
  latitude: number,
  longitude: number,
): { x: number; y: number } {
  const { s12 = NaN, azi1 = NaN } = geodesic.Geodesic.WGS84.Inverse(
    origin.latitude,
    origin.longitude,
    latitude,
    longitude,
  );
  const angle = ((90 - azi1) * Math.PI) / 180 - origin.heading;
  return { x: s12 * Math.cos(angle), y: s12 * Math.sin(angle) };
}
