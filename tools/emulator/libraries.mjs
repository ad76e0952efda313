// The emulator libraries, from the folder that tools/emulator/engine.py installed them in.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

export const load = (library, file) =>
  import(pathToFileURL(join(process.argv[2], "node_modules", library, "dist", "esm", file)));
