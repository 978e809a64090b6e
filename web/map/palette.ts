const NAMES = [
  'backdrop',
  'floor',
  'grid',
  'wall',
  'solid',
  'surface',
  'text',
  'muted',
  'truth',
  'odometry',
  'localised',
  'robot',
  'obstacle',
  'human',
  'scan',
  'sonar',
  'plan',
  'dock',
  'slam',
  'error',
  'font',
] as const;

/** The style sheet's variables of these names. Colours are written #rrggbb there. */
export type Palette = Readonly<Record<(typeof NAMES)[number], string>>;

export function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  const entries = NAMES.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]);
  return Object.fromEntries(entries) as Palette;
}

/** As one element of a Uint32Array over an ImageData. `alpha` is from 0 to 1. */
export function packColour(colour: string, alpha: number): number {
  // The bundler shortens #aabbcc to #abc.
  const hex = colour.length === 4 ? colour.replace(/\w/g, '$&$&') : colour;
  const bytes = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255 * alpha).buffer)[0];
}
