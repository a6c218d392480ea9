import { CHOOSE_TOOL, MARK } from "../editor/commands.js";
import { span } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { commandButton } from "./command-button.js";

/** The column of tools beside the picture. */
export class ToolRail extends Panel {
  /** @override */
  build() {
    /** @param {import("../editor/commands.js").Command} command @param {string} caption */
    const entry = (command, caption) => commandButton(command, this.signal, "tool", caption);
    this.role = "region";
    this.ariaLabel = "Tools";
    this.append(
      ...CHOOSE_TOOL.map((command) => entry(command, command.label)),
      span("divider"),
      entry(MARK.absent, "Absent"),
      entry(MARK.removeKeyframe, "Remove"),
    );
  }
}

customElements.define("rw-tool-rail", ToolRail);
