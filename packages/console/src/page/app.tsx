import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { InboxCountView } from "../views/runs.ts";
import { useView } from "./api.ts";
import { Inbox } from "./home/inbox.tsx";
import { Memory } from "./home/memory.tsx";
import { Runs } from "./home/runs.tsx";
import { Spend } from "./home/spend.tsx";
import { Connection, NoSuchPage } from "./parts/states.tsx";
import { ThemeButton } from "./parts/theme.tsx";
import { filtersOf, link, type Route, useRoute } from "./route.ts";
import { Run } from "./run/run.tsx";

export function App(): VNode {
  const route = useRoute();
  const { view: inboxCount } = useView<InboxCountView>("/pulse");
  const [section] = route.path;
  const place = route.path.join("/");

  // A new page is read from its top, by keyboard too, unless it has put the focus somewhere itself.
  const main = useRef<HTMLElement>(null);
  const opening = useRef(place);
  useEffect(() => {
    if (opening.current === place) return;
    opening.current = place;
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [place]);

  // The filters go along from the runs to their spend, and back.
  const filters = section === undefined || section === "spend" ? filtersOf(route) : {};
  const current = (isHere: boolean): "page" | undefined => (isHere ? "page" : undefined);
  return (
    <>
      <header class="top">
        <a class="brand" href={link("/")}>
          errand
        </a>
        <nav aria-label="Main">
          <a
            href={link("/", section === "spend" ? filters : {})}
            aria-current={current(!["spend", "memory", "inbox"].includes(section ?? ""))}
          >
            Runs
          </a>
          <a href={link("/spend", filters)} aria-current={current(section === "spend")}>
            Spend
          </a>
          <a href={link("/memory")} aria-current={current(section === "memory")}>
            Memory
          </a>
          <a href={link("/inbox")} aria-current={current(section === "inbox")}>
            Inbox {inboxCount?.asking ? <span class="count">{inboxCount.asking}</span> : null}
          </a>
        </nav>
        <ThemeButton />
      </header>
      <main ref={main} tabIndex={-1}>
        <Page key={route.path.slice(0, 2).join("/")} {...route} />
        <Connection />
      </main>
    </>
  );
}

function Page(route: Route): VNode {
  const [section, id, ...rest] = route.path;
  if (section === undefined) return <Runs route={route} />;
  if (section === "batches" && id) return <Runs route={route} batch={id} />;
  if (section === "runs" && id) return <Run key={id} id={id} path={rest} query={route.query} />;
  if (section === "spend") return <Spend route={route} />;
  if (section === "memory") return <Memory query={route.query} />;
  if (section === "inbox") return <Inbox />;
  return (
    <>
      <h1>Not found</h1>
      <NoSuchPage />
    </>
  );
}
