// Runs Godot 4 as a user does: the editor imports a project with its default settings, and then the game runs.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { findProgram, programOnPath, run, temporaryFolder } from "../browser/harness.mjs";

const godot = programOnPath("godot4", "godot");

/** The options of a test that needs it. */
export const needsGodot4 = {
  skip: !(godot && run(godot, ["--version"]).startsWith("4.")) && "Godot 4 is not on PATH; make test-godot4 fetches it",
};

/** Imports the project in that folder. Returns a function that runs it, and returns what it printed. */
export function imported(game) {
  const [home, project] = [temporaryFolder(), path.join(game, "project.godot")];
  if (!fs.existsSync(project)) fs.writeFileSync(project, "config_version=5\n");
  const homes = { XDG_DATA_HOME: home, XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home };
  const options = { cwd: game, env: { ...process.env, LIBGL_ALWAYS_SOFTWARE: "1", ...homes } };
  const checked = (printed) => (assert.doesNotMatch(printed, /SCRIPT ERROR|Parse Error|Failed loading/), printed);
  checked(run(godot, ["--headless", "--import"], options));
  const drivers = ["--rendering-driver", "opengl3", "--audio-driver", "Dummy"];
  return (...words) => checked(run(findProgram("xvfb-run"), ["--auto-servernum", godot, ...drivers, ...words], options));
}
