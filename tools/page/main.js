// The timeline page of `traceseek serve`. Its folders import one way: input, panels, control,
// canvas, data, base. The build joins all modules into one script (see link_modules.cmake).
import { byId } from "./base/dom.js";
import { showProblem } from "./base/problem.js";
import { applyTheme } from "./base/theme.js";
import { loadFonts } from "./canvas/pen.js";
import { feed, firstPicture, startTimeline } from "./canvas/timeline.js";
import { followAddress } from "./control/address.js";
import { loadCatalog } from "./data/catalog.js";
import { followFilter } from "./data/filter.js";
import { startControls } from "./start.js";

try {
  const loading = loadCatalog();
  applyTheme(new URLSearchParams(location.hash.slice(1)).get("theme") ?? "");
  loadFonts();
  await loading;
  startTimeline();
  followFilter();
  followAddress();
  feed.refresh(); // without waiting for a frame
  await firstPicture;
  setTimeout(startControls); // once the picture is on the screen
} catch (error) {
  byId("notice").hidden = true;
  showProblem("start", error);
}
