import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { slotKey, type Slots } from '../../src/cockpit/protocol.js';
import { Section } from '../widgets/section.js';
import type { PanelProps } from './props.js';

function Picture({ topic, image }: { topic: string; image: Slots['image'] }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height, rgba } = image;
  useEffect(() => {
    const pixels = new ImageData(new Uint8ClampedArray(rgba), width, height);
    canvas.current?.getContext('2d')?.putImageData(pixels, 0, 0);
  }, [rgba, width, height]);
  return (
    <figure class="camera">
      <canvas ref={canvas} width={width} height={height} role="img" aria-label={topic} />
      <figcaption class="caption">{topic}</figcaption>
    </figure>
  );
}

/** It is there only while the robot has a camera that sends. */
export function CameraPanel({ cockpit, name }: PanelProps & { name: string }): VNode | null {
  const prefix = slotKey('image', name, '');
  const images = [...cockpit.slots].filter(([key]) => key.startsWith(prefix));
  if (images.length === 0) return null;
  return (
    <Section title="Camera" open>
      {images.map(([key, image]) => (
        <Picture key={key} topic={key.slice(prefix.length)} image={image as Slots['image']} />
      ))}
    </Section>
  );
}
