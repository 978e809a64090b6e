/** The names are those of simulation_interfaces' result codes. An asset is a model or a mesh. */
export type OmissionKind = 'missing_assets' | 'unsupported_assets' | 'unsupported_elements';

/** Something that a file asks for, and that the world read from it does not have. */
export interface Omission {
  readonly kind: OmissionKind;
  /** With the file and line. */
  readonly problem: string;
  readonly fix: string;
}
