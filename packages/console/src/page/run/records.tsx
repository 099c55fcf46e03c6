import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { OutputView } from "../../views/output.ts";
import { count, whole } from "../format.ts";
import { Scrolling } from "../parts/layout.tsx";
import { Paged } from "../parts/pager.tsx";
import { refine } from "../route.ts";
import type { RunProps } from "./reading.ts";
import { type Chosen, Sources } from "./sources.tsx";

/** In characters. */
const [WIDTH_MAX, PADDING] = [32, 4];

/** An output's records. Each keeps its number in the file, which is the number that checks and sources use. */
export function Records({ run, query, table }: RunProps & { table: Extract<OutputView, { kind: "table" }> }): VNode {
  const { columns, lengths, hasSources, wrapper, total, rows } = table;
  const chosen = query.record ? { record: Number(query.record), field: query.field ?? "" } : undefined;
  const choose = (cell: Chosen | undefined): void => refine({ page: query.page, ...cell }, "source");
  const opener = useRef<HTMLElement>(null);
  // The widths come from all the records, so that a header stays under the pointer that sorts by it.
  const widths = [`${total}`.length, ...lengths].map(
    (length, index) => PADDING + Math.min(WIDTH_MAX, Math.max(length, (columns[index - 1]?.length ?? 0) + 1)),
  );

  function renderHeader(name: string, column: number): VNode {
    const order =
      Number(query.sort ?? 0) !== column ? undefined : query.order === "descending" ? "descending" : "ascending";
    const sort = (): void => refine({ sort: column, order: order === "ascending" ? "descending" : undefined });
    return (
      <th
        key={column}
        scope="col"
        aria-sort={order}
        style={{ width: column < columns.length ? `${widths[column]}ch` : "auto" }}
      >
        <button type="button" title={column ? "Sort by this column" : "Sort by record number"} onClick={sort}>
          {name || `Column ${column}`}
        </button>
      </th>
    );
  }

  function renderCell(text: string, record: number, column: number): VNode | string {
    const field = columns[column] ?? "";
    if (!hasSources[column] || ["", "null", "[]"].includes(text)) return text;
    function open({ currentTarget }: { currentTarget: HTMLElement }): void {
      opener.current = currentTarget;
      choose({ record, field });
    }
    return (
      <button
        type="button"
        title="Show its source"
        aria-pressed={chosen?.record === record && chosen.field === field}
        onClick={open}
      >
        {text}
      </button>
    );
  }

  function close(): void {
    opener.current?.focus({ preventScroll: true });
    choose(undefined);
  }

  return (
    <>
      <p class="hint" role="status">
        {query.search ? `${whole(rows.total)} of ${count(total, "record")} match` : count(total, "record")}
        {wrapper !== undefined && `, from the file's list "${wrapper}"`}
      </p>
      <Paged {...rows}>
        <Scrolling label="Records">
          <table class="records" style={{ minWidth: `${widths.reduce((sum, width) => sum + width, 0)}ch` }}>
            <thead>
              <tr>{["#", ...columns].map(renderHeader)}</tr>
            </thead>
            <tbody>
              {rows.items.map(({ number, cells }) => (
                <tr key={number}>
                  <th scope="row">{number}</th>
                  {cells.map((cell, column) => (
                    <td key={column}>{renderCell(cell, number, column)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scrolling>
      </Paged>
      {chosen && <Sources key={`${chosen.record} ${chosen.field}`} run={run} cell={chosen} onClose={close} />}
    </>
  );
}
