// The timeline page of `traceseek serve`.
import { followAddress } from "./address.js";
import { loadCatalog } from "./catalog.js";
import { startDetails } from "./details.js";
import { listenToDivider } from "./divider.js";
import { byId } from "./dom.js";
import { startHeader } from "./header.js";
import { listenToKeys } from "./keys.js";
import { listenToPointer } from "./pointer.js";
import { showProblem } from "./problem.js";
import { startRange } from "./range.js";
import { startSearch } from "./search.js";
import { followTheme } from "./theme.js";
import { repaint, startTimeline } from "./timeline.js";

followTheme(repaint);
try {
  await loadCatalog();
  startTimeline();
  startHeader();
  startSearch();
  startDetails();
  startRange();
  followAddress();
  listenToPointer();
  listenToKeys();
  listenToDivider();
  byId("timeline").focus();
} catch (error) {
  byId("notice").hidden = true;
  showProblem(error);
}
