import { render } from "preact";
import { onRead } from "./api.ts";
import { App } from "./app.tsx";
import { keepPlaces, restore } from "./place.ts";
import { keepFocus } from "./steady.ts";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/lists.css";
import "./styles/charts.css";
import "./styles/run.css";

keepPlaces();
keepFocus();
onRead(restore);
render(<App />, document.body);
