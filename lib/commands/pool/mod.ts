import type { Command } from "../../cli/command.ts";
import { init, join, leave, sync } from "./join.ts";
import { list } from "./list.ts";
import { retract, share } from "./share.ts";
import { status } from "./status.ts";
import { trust, untrust } from "./trust.ts";
import { verify } from "./verify.ts";

/** The `pool` commands, by their full names. */
export const POOL: Record<string, Command> = Object.fromEntries(
  Object.entries({ init, join, leave, status, list, sync, share, retract, trust, untrust, verify })
    .map(([name, command]) => [`pool ${name}`, command]),
);
