import type { VNode } from "preact";
import type { ShownImage } from "../../views/notes.ts";
import { contentLink } from "../api.ts";

/** An image that opens at its full size. */
export function Picture({ src, ...image }: { src: string; alt: string; width: number; height: number }): VNode {
  return (
    <a class="picture" href={src} target="_blank" rel="noreferrer">
      <img key={src} src={src} alt={image.alt} width={image.width} height={image.height} loading="lazy" />
    </a>
  );
}

/** The very images that a model was sent. */
export function ShownImages({ run, images = [] }: { run: string; images?: ShownImage[] }): VNode | null {
  if (images.length === 0) return null;
  return (
    <ul class="shown" aria-label="Images that the model was shown">
      {images.map(({ id, width, height }, index) => (
        <li key={index}>
          <Picture
            src={contentLink(run, id, "shown")}
            alt={`What the model was shown, at ${width} × ${height} pixels`}
            width={width}
            height={height}
          />
        </li>
      ))}
    </ul>
  );
}
