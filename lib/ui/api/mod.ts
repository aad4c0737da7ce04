// Every request of the page's, by its name under `api/`. A view is a GET, and an action a POST.
import { HEALTH_ACTIONS, HEALTH_VIEWS } from "./health.ts";
import { LEARNING_ACTIONS, LEARNING_VIEWS } from "./learnings.ts";
import { PREVIEWS } from "./previews.ts";
import { PROJECT_ACTIONS, PROJECT_VIEWS } from "./project.ts";
import { RULE_ACTIONS } from "./rule_actions.ts";
import { RULE_VIEWS } from "./rules.ts";
import { SEARCHES } from "./search.ts";
import { SESSION_ACTIONS, SESSION_VIEWS } from "./sessions.ts";

/** What the page reads. */
export const VIEWS = {
  ...{ ...PROJECT_VIEWS, ...RULE_VIEWS, ...SESSION_VIEWS, ...LEARNING_VIEWS, ...HEALTH_VIEWS },
  ...{ ...SEARCHES, ...PREVIEWS },
};

/** What the page changes or runs. */
export const ACTIONS = {
  ...PROJECT_ACTIONS,
  ...RULE_ACTIONS,
  ...SESSION_ACTIONS,
  ...LEARNING_ACTIONS,
  ...HEALTH_ACTIONS,
};
