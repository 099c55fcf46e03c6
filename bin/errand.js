#!/usr/bin/env node
import { launchCommand } from "../packages/launcher/src/launch.js";

await launchCommand();
