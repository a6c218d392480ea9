import { CHOOSE_TOOL, EDIT } from "../editor/commands.js";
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
      entry(EDIT.absent, "Absent"),
      entry(EDIT.remove, "Clear"),
    );
  }
}

customElements.define("rw-tool-rail", ToolRail);
