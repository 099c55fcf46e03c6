import { flatten, type Section } from "../../text.ts";
import { damaged } from "../../unreadable.ts";
import type { Archive } from "./archive.ts";
import { drawingBlocks } from "./drawings.ts";
import { child, childrenOf, type Element, findAll } from "./xml.ts";

/** Each slide, with its title first and its speaker's notes after it. Other shapes come as a screen reader reads them. */
export function readSlides(archive: Archive, main: string, presentation: Element): Section[] {
  const relationships = archive.relationships(main);
  return childrenOf(child(presentation, "sldIdLst"), "sldId").flatMap(({ attributes }, at) => {
    const path = relationships.get(attributes[":id"])?.target;
    if (path === undefined) throw damaged(`slide ${at + 1} is missing`);
    const slide = archive.read(path);
    const isTitle = (shape: Element): number => Number(/^(?:title|ctrTitle)$/.test(roleOf(shape)));
    const shapes = shapesOf(slide)
      .filter((shape) => roleOf(shape) !== "sldNum")
      .sort((a, b) => isTitle(b) - isTitle(a));
    const notes = archive.related(path, "notesSlide").flatMap((part) =>
      shapesOf(archive.read(part))
        .filter((shape) => ["body", ""].includes(roleOf(shape)))
        .flatMap((shape) => drawingBlocks(archive, part, shape)),
    );
    const isHidden = /^(?:0|false)$/.test(slide.attributes.show ?? "");
    const blocks = drawingBlocks(archive, path, { ...slide, children: shapes });
    return [
      { mark: `Slide ${at + 1}${isHidden ? ", hidden" : ""}`, blocks },
      ...(flatten(notes) ? [{ mark: "Notes", blocks: notes }] : []),
    ];
  });
}

const shapesOf = (slide: Element): Element[] => findAll(slide, "sp", "graphicFrame");

const roleOf = (shape: Element): string => findAll(shape, "ph")[0]?.attributes.type ?? "";
