// What every reader of a transform tree does alike.

/** A longer chain is a loop. */
export const MAX_LINKS = 32;

/** As tf2 does, it drops a leading slash. */
export function frameName(id: string): string {
  return id.startsWith('/') ? id.slice(1) : id;
}
