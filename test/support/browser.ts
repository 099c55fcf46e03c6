import { chromium } from "playwright-core";
import { which } from "../../packages/launcher/src/programs.js";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

/** The Chromium on PATH, headless. */
export const launchBrowser = () => chromium.launch({ executablePath: which("chromium"), args: QUIET });
