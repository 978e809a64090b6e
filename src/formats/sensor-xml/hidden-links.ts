import type { XmlElement } from '../xml/xml-file.js';

/** The links of a URDF <robot> or an SDF <model> that `<rmagine_ignore/>` hides from rays. */
export function hiddenLinks(robot: XmlElement): Set<string> {
  const isMarked = (element: XmlElement): boolean => element.child('rmagine_ignore') !== undefined;
  const references = robot
    .children('gazebo')
    .filter(isMarked)
    .map((gazebo) => gazebo.attribute('reference'));
  const isWhole = isMarked(robot) || references.includes(undefined);
  return new Set(
    robot.children('link').flatMap((link) => {
      const name = link.attribute('name') ?? '';
      return isWhole || isMarked(link) || references.includes(name) ? name : [];
    }),
  );
}
