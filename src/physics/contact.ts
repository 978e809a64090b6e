/** In the world frame. All but `touching` mean something only while that is true. */
export class Contact {
  touching = false;
  /** The point touched on the wall. */
  x = 0;
  y = 0;
  /** The unit normal, out of the wall. */
  normalX = 0;
  normalY = 0;
  /** How fast the body was being driven into the wall, m/s. */
  speed = 0;
}
