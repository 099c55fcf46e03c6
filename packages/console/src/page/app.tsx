import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { InboxCountView } from "../views/runs.ts";
import { useView } from "./api.ts";
import { Inbox } from "./home/inbox.tsx";
import { Runs } from "./home/runs.tsx";
import { Spend } from "./home/spend.tsx";
import { Connection, NoSuchPage } from "./parts/states.tsx";
import { ThemeButton } from "./parts/theme.tsx";
import { link, type Route, useRoute } from "./route.ts";
import { Run } from "./run/run.tsx";

export function App(): VNode {
  const route = useRoute();
  const { view: inboxCount } = useView<InboxCountView>("/pulse");
  const [section] = route.path;
  const place = route.path.join("/");

  // A new page is read from its top, by eye and by keyboard, unless it has put the focus somewhere itself.
  const main = useRef<HTMLElement>(null);
  const opening = useRef(place);
  useEffect(() => {
    if (opening.current === place) return;
    opening.current = place;
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [place]);

  const current = (isHere: boolean): "page" | undefined => (isHere ? "page" : undefined);
  return (
    <>
      <header class="top">
        <a class="brand" href={link("/")}>
          errand
        </a>
        <nav aria-label="Main">
          <a href={link("/")} aria-current={current(section !== "spend" && section !== "inbox")}>
            Runs
          </a>
          <a href={link("/spend")} aria-current={current(section === "spend")}>
            Spend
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

function Page({ path: [section, id, ...rest], query }: Route): VNode {
  if (section === undefined) return <Runs query={query} />;
  if (section === "batches" && id) return <Runs query={query} batch={id} />;
  if (section === "runs" && id) return <Run key={id} id={id} path={rest} query={query} />;
  if (section === "spend") return <Spend query={query} />;
  if (section === "inbox") return <Inbox />;
  return (
    <>
      <h1>Not found</h1>
      <NoSuchPage />
    </>
  );
}
