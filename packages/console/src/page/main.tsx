import { render } from "preact";
import { App } from "./app.tsx";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/charts.css";
import "./styles/run.css";

render(<App />, document.body);
