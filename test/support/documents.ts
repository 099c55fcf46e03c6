import { strToU8, zipSync } from "fflate";

/** Draws text at a point, in Helvetica. */
export const at = (x, y, text, size = 10) => `BT /F ${size} Tf ${x} ${y} Td (${text.replace(/[()\\]/g, "\\$&")}) Tj ET`;

/** Draws rows of cells, row by row, from the top. */
export const grid = (rows, xs, top = 700) =>
  rows.flatMap((row, down) =>
    row.flatMap((cell, across) => (cell === "" ? [] : at(xs[across], top - 16 * down, `${cell}`))),
  );

/** A PDF of letter pages. A page is a list of operators, or `{ draw, entries }` with more entries for its dictionary. */
export function pdf(pages, { catalog = "", trailer = "" } = {}) {
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ...pages.flatMap((page, at) => {
      const content = (page.draw ?? page).join("\n");
      const own = `/Contents ${5 + 2 * at} 0 R /Resources << /Font << /F 3 0 R >> >> ${page.draw ? page.entries : ""}`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] ${own} >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.7\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${`${file.length}`.padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, "latin1");
}

/** An Office file. Each part is `[xml, relationships]`, where a relationship's id is also its type, less any digits. */
export function office(parts) {
  const list = (related) => {
    const one = ([id, target]) =>
      `<Relationship Id="${id}" Type="x/${id.replace(/\d/g, "")}" Target="${target}"${target.includes(":") ? ' TargetMode="External"' : ""}/>`;
    return strToU8(`<Relationships>${Object.entries(related).map(one).join("")}</Relationships>`);
  };
  const entries = Object.entries(parts).flatMap(([name, [xml, related = {}]]) => [
    [name, strToU8(xml)],
    [`_rels/${name}.rels`, list(related)],
  ]);
  const root = { "[Content_Types].xml": strToU8("<Types/>"), "_rels/.rels": list({ officeDocument: entries[0][0] }) };
  return Buffer.from(zipSync({ ...root, ...Object.fromEntries(entries) }));
}

export const run = (text, settings = "") => `<w:r><w:rPr>${settings}</w:rPr><w:t>${text}</w:t></w:r>`;
export const paragraph = (text) => `<w:p>${text.startsWith("<") ? text : run(text)}</w:p>`;
export const table = (rows) =>
  `<w:tbl>${rows.map((row) => `<w:tr>${row.map((cell) => `<w:tc>${paragraph(`${cell}`)}</w:tc>`).join("")}</w:tr>`).join("")}</w:tbl>`;

/** `more` has the other parts' XML, by the type of their relationship. */
export function docx(body, more = {}, links = {}) {
  const related = Object.fromEntries(Object.keys(more).map((type) => [type, `${type}.xml`]));
  const parts = Object.fromEntries(Object.entries(more).map(([type, xml]) => [`${type}.xml`, [xml]]));
  const main = `<w:document><w:body>${body.join("")}</w:body></w:document>`;
  return office({ "main.xml": [main, { ...related, ...links }], ...parts });
}

/** A cell is text, a number, `[number, format]`, XML that starts with `<c`, or null. */
export function xlsx(sheets, { settings = "" } = {}) {
  const formats = ["General"];
  const cell = (value) => {
    if (value === null) return "<c/>";
    if (typeof value === "string")
      return value.startsWith("<c") ? value : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
    const [number, format = "General"] = [value].flat();
    if (!formats.includes(format)) formats.push(format);
    return `<c s="${formats.indexOf(format)}"><v>${number}</v></c>`;
  };
  const parts = sheets.map(({ rows, rest = "", links }, at) => {
    const data = rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("");
    return [`sheet${at}.xml`, [`<worksheet><sheetData>${data}</sheetData>${rest}</worksheet>`, links]];
  });
  const tabs = sheets.map(
    ({ name, state = "" }, at) => `<sheet name="${name}" state="${state}" r:id="worksheet${at}"/>`,
  );
  const codes = formats.map((code, at) => `<numFmt numFmtId="${200 + at}" formatCode='${code}'/>`);
  const styles = formats.map((_, at) => `<xf numFmtId="${200 + at}"/>`);
  const related = { styles: "styles.xml", ...Object.fromEntries(parts.map(([name], at) => [`worksheet${at}`, name])) };
  return office({
    "main.xml": [`<workbook><workbookPr ${settings}/><sheets>${tabs.join("")}</sheets></workbook>`, related],
    "styles.xml": [
      `<styleSheet><numFmts>${codes.join("")}</numFmts><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
    ],
    ...Object.fromEntries(parts),
  });
}
