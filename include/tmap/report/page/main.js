import { byId } from "./dom.js";
import { State } from "./model/state.js";
import { Study } from "./model/study.js";
import { showAbout } from "./panels/about.js";
import { showFinder } from "./panels/finder.js";
import { showHeadline } from "./panels/headline.js";
import { showInspector } from "./panels/inspector.js";
import { showPreviews } from "./panels/previews.js";
import { Stage } from "./panels/stage.js";
import { showToolbar } from "./panels/toolbar.js";

const study = new Study(JSON.parse(byId("data").textContent));
const state = new State(study);

byId("explorer").classList.toggle("unscored", !study.findings);
showHeadline(study.data);
showToolbar(byId("toolbar"), state, new Stage(byId("stage"), state));
showPreviews(byId("views"), state);
showFinder(byId("finder"), state);
showInspector(byId("inspector"), state);
showAbout(study);
