import { type SurfaceMaterial, Texture } from '../../model/appearance.js';
import { textureBeside } from '../image/texture.js';
import type { XmlElement } from '../xml/xml-file.js';
import { parseColour } from './words.js';

/** The materials of a COLLADA file, by "#" and their ids. */
export function readMaterials(root: XmlElement): Map<string, SurfaceMaterial> {
  const library = (kind: string): Map<string, XmlElement> =>
    new Map(
      root
        .children(`library_${kind}s`)
        .flatMap((one) => one.children(kind))
        .map((one) => [`#${one.attribute('id')}`, one]),
    );
  const [effects, images] = [library('effect'), library('image')];
  const textures = new Map<string, Texture>();

  /** A sampler names a surface, which names an image. Many files skip one of the two, or both. */
  const readTexture = (profile: XmlElement, sampler: string): Texture | undefined => {
    const parameter = (sid: string): XmlElement | undefined =>
      profile.children('newparam').find((one) => one.attribute('sid') === sid);
    const given = parameter(sampler)?.child('sampler2D');
    const surface = given?.child('source')?.text ?? sampler;
    const id = parameter(surface)?.child('surface', 'init_from')?.text ?? surface;
    const file = images
      .get(given?.child('instance_image')?.attribute('url') ?? `#${id}`)
      ?.child('init_from');
    if (!file) return undefined;
    if (!textures.has(file.text)) textures.set(file.text, textureBeside(file.text, file.location));
    return textures.get(file.text);
  };

  return new Map(
    [...library('material')].map(([id, material]) => {
      const effect = effects.get(material.child('instance_effect')?.attribute('url') ?? '');
      const profile = effect?.child('profile_COMMON');
      const shader = profile
        ?.child('technique')
        ?.children()
        .find(({ name }) => /^(phong|lambert|blinn|constant)$/.test(name));
      const sampler = shader?.child('diffuse', 'texture')?.attribute('texture');
      return [
        id,
        {
          colour: parseColour(shader?.child('diffuse', 'color')?.text),
          emissive: parseColour(shader?.child('emission', 'color')?.text),
          texture: profile && sampler ? readTexture(profile, sampler) : undefined,
        },
      ];
    }),
  );
}
