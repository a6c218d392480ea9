import { MARK, VIEW } from "../editor/commands.js";
import { colourOf, nameOf } from "../editor/objects.js";
import { currentView } from "../stage/view.js";
import { state, update, watch } from "../store.js";
import { LARGEST_BRUSH } from "../tools/brush.js";
import { TOOLS } from "../tools/tools.js";
import { el, setText, span } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { percent, sentence } from "../ui/wording.js";
import { commandButton } from "./command-button.js";
import { displayMenu } from "./display-menu.js";

/** The strip above the picture: what the pointer will do and to which object, and the view. */
export class ToolOptions extends Panel {
  /** @override */
  build() {
    const { signal } = this;
    const object = span("chosen-object");
    const hint = span("hint grow");
    const slider = el("input", { type: "range", min: "1", max: String(LARGEST_BRUSH) });
    slider.oninput = () => update({ brushSize: slider.valueAsNumber });
    const pixels = span("figure");
    const size = el("label", { className: "row" }, "Size", slider, pixels);
    const scale = span("figure zoom");
    const protect = commandButton(MARK.protect, signal);
    this.append(
      object,
      hint,
      size,
      protect,
      commandButton(MARK.holes, signal),
      commandButton(MARK.specks, signal),
      span("divider"),
      commandButton(VIEW.outline, signal),
      commandButton(VIEW.heat, signal),
      ...displayMenu(signal),
      span("divider"),
      commandButton(VIEW.zoomOut, signal),
      scale,
      commandButton(VIEW.zoomIn, signal),
      commandButton(VIEW.fit, signal),
    );

    const showObject = () => {
      object.style.setProperty("--object", colourOf(state.object));
      setText(object, nameOf(state.object));
    };
    const showTool = () => {
      const readOnly = !TOOLS[state.tool].looks && state.session?.read_only;
      setText(hint, readOnly ? sentence(readOnly) : TOOLS[state.tool].hint);
      protect.hidden = !TOOLS[state.tool].paints;
      size.hidden = !TOOLS[state.tool].sized;
      slider.valueAsNumber = state.brushSize;
      setText(pixels, `${state.brushSize} px`);
    };
    const showScale = () => setText(scale, state.video?.width ? percent(currentView().scale) : "");
    watch(["object", "session", "edits"], showObject, signal);
    watch(["tool", "brushSize", "session"], showTool, signal);
    watch(["view", "stageSize", "video"], showScale, signal);
  }
}

customElements.define("rw-tool-options", ToolOptions);
