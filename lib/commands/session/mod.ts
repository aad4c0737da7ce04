import type { Command } from "../../cli/command.ts";
import { list, search } from "./find.ts";
import { show } from "./show.ts";
import { drop, erase, keep } from "./steer.ts";

/** `holdfast session …` */
export const SESSION: Record<string, Command> = {
  "session list": list,
  "session show": show,
  "session keep": keep,
  "session drop": drop,
  "session search": search,
  "session erase": erase,
};
