//! The table of standard actions: the name, arities and implementation of each.
//!
//! `.findall`, `.setof`, `.count`, `.eval` and the forms of `.min` and `.max` that take a formula
//! are not here, because the solver runs them.

use std::ops::RangeInclusive;

use super::Run::{Control, Formula, Step};
use super::{
    Action, Run, agents, beliefs, collections, goals, lists, messages, plans, strings, terms, time,
};
use crate::term::Op;

/// The three-argument `.send`, for which the reasoning cycle has a fast path. It must stay in row
/// 0.
pub(crate) const SEND: Op = Op::Action(0);
/// The upper arity of a variadic action.
const ANY: usize = usize::MAX;

const fn row(name: &'static str, arity: RangeInclusive<usize>, run: Run) -> Action {
    Action { name, arity, run }
}

// `Op::Action` holds a row's number in a byte.
const _: () = assert!(ACTIONS.len() <= 256);

/// A name has several rows if its forms run differently, as `.send` does. Sets, maps and queues
/// share functions, which read the collection's kind from the action's name.
pub(super) static ACTIONS: &[Action] = &[
    row(".send", 3..=3, Formula(messages::send)),
    row(".send", 4..=5, Step(messages::ask_or_reply)),
    row(".broadcast", 2..=2, Formula(messages::broadcast)),
    row(".df_register", 1..=2, Formula(messages::df_register)),
    row(".df_deregister", 1..=2, Formula(messages::df_deregister)),
    row(".df_search", 2..=3, Formula(messages::df_search)),
    row(".df_subscribe", 1..=2, Formula(messages::df_subscribe)),
    row(".my_name", 1..=1, Formula(agents::my_name)),
    row(".all_names", 1..=1, Formula(agents::all_names)),
    row(".create_agent", 1..=3, Step(agents::create_agent)),
    row(".clone", 1..=1, Step(agents::clone_agent)),
    row(".kill_agent", 1..=2, Step(agents::kill_agent)),
    row(".stopMAS", 0..=2, Step(agents::stop)),
    row(".abolish", 1..=1, Formula(beliefs::abolish)),
    row(".belief", 1..=1, Formula(beliefs::belief)),
    row(".asserta", 1..=1, Step(beliefs::asserta)),
    row(".assertz", 1..=1, Step(beliefs::assertz)),
    row(".relevant_rules", 2..=2, Formula(beliefs::relevant_rules)),
    row(".list_rules", 0..=0, Formula(beliefs::list_rules)),
    row(".namespace", 1..=1, Formula(beliefs::namespace)),
    row(".add_plan", 1..=3, Step(plans::add_plan)),
    row(".remove_plan", 1..=2, Step(plans::remove_plan)),
    row(".relevant_plans", 2..=3, Formula(plans::relevant_plans)),
    row(".relevant_plan", 2..=2, Formula(plans::relevant_plan)),
    row(".plan_label", 2..=2, Formula(plans::plan_label)),
    row(".list_plans", 0..=1, Formula(plans::list_plans)),
    row(".include", 1..=2, Step(plans::include)),
    row(".desire", 1..=2, Formula(goals::desire)),
    row(".intend", 1..=2, Formula(goals::intend)),
    row(".intention", 2..=4, Formula(goals::intention)),
    row(".current_intention", 1..=1, Formula(goals::current_intention)),
    row(".suspended", 2..=2, Formula(goals::suspended)),
    row(".fail", 0..=ANY, Formula(goals::fail)),
    row(".signal", 1..=2, Formula(goals::signal)),
    row(".drop_desire", 0..=1, Control(goals::drop_desire)),
    row(".drop_intention", 0..=1, Control(goals::drop_intention)),
    row(".drop_event", 1..=1, Control(goals::drop_event)),
    row(".drop_all_desires", 0..=0, Control(goals::drop_all_desires)),
    row(".drop_all_intentions", 0..=0, Control(goals::drop_all_intentions)),
    row(".drop_all_events", 0..=0, Control(goals::drop_all_events)),
    row(".succeed_goal", 1..=1, Control(goals::succeed_goal)),
    row(".fail_goal", 1..=1, Control(goals::fail_goal)),
    row(".suspend", 0..=1, Control(goals::suspend)),
    row(".resume", 1..=1, Control(goals::resume)),
    row(".wait", 1..=3, Step(time::wait)),
    row(".at", 2..=2, Formula(time::at)),
    row(".time", 3..=4, Formula(time::time)),
    row(".date", 3..=3, Formula(time::date)),
    row(".member", 2..=2, Formula(lists::member)),
    row(".length", 2..=2, Formula(lists::length)),
    row(".empty", 1..=1, Formula(lists::empty)),
    row(".nth", 3..=3, Formula(lists::nth)),
    row(".concat", 2..=ANY, Formula(lists::concat)),
    row(".delete", 3..=4, Formula(lists::delete)),
    row(".reverse", 2..=2, Formula(lists::reverse)),
    row(".sort", 2..=2, Formula(lists::sort)),
    row(".shuffle", 2..=2, Formula(lists::shuffle)),
    row(".min", 2..=2, Formula(lists::min)),
    row(".max", 2..=2, Formula(lists::max)),
    row(".union", 3..=3, Formula(lists::union)),
    row(".intersection", 3..=3, Formula(lists::intersection)),
    row(".difference", 3..=3, Formula(lists::difference)),
    row(".prefix", 2..=2, Formula(lists::prefix)),
    row(".suffix", 2..=2, Formula(lists::suffix)),
    row(".sublist", 2..=2, Formula(lists::sublist)),
    row(".range", 3..=4, Formula(lists::range)),
    row(".random", 1..=3, Formula(lists::random)),
    row(".set_random_seed", 1..=1, Formula(lists::set_random_seed)),
    row(".print", 0..=ANY, Formula(strings::print)),
    row(".println", 0..=ANY, Formula(strings::print)),
    row(".printf", 1..=ANY, Formula(strings::printf)),
    row(".log", 1..=ANY, Formula(strings::log)),
    row(".substring", 2..=4, Formula(strings::substring)),
    row(".replace", 4..=4, Formula(strings::replace)),
    row(".lower_case", 2..=2, Formula(strings::lower_case)),
    row(".upper_case", 2..=2, Formula(strings::upper_case)),
    row(".term2string", 2..=2, Formula(strings::term_to_string)),
    row(".atom", 1..=1, Formula(terms::atom)),
    row(".number", 1..=1, Formula(terms::number)),
    row(".string", 1..=1, Formula(terms::string)),
    row(".list", 1..=1, Formula(terms::list)),
    row(".literal", 1..=1, Formula(terms::literal)),
    row(".structure", 1..=1, Formula(terms::structure)),
    row(".ground", 1..=1, Formula(terms::ground)),
    row(".type", 2..=2, Formula(terms::type_of)),
    row(".add_annot", 3..=3, Formula(terms::add_annotation)),
    row(".add_nested_source", 3..=3, Formula(terms::add_nested_source)),
    row(".remove_source_annot", 2..=2, Formula(terms::remove_sources)),
    row(".copy_term", 2..=2, Formula(terms::copy_term)),
    row(".set.create", 1..=1, Formula(collections::create)),
    row(".set.add", 2..=2, Formula(collections::add)),
    row(".set.add_all", 2..=2, Formula(collections::add_all)),
    row(".set.union", 2..=2, Formula(collections::add_all)),
    row(".set.remove", 2..=2, Formula(collections::set_remove)),
    row(".set.difference", 2..=2, Formula(collections::set_difference)),
    row(".set.intersection", 2..=2, Formula(collections::set_intersection)),
    row(".set.clear", 1..=1, Formula(collections::clear)),
    row(".set.copy", 2..=2, Formula(collections::copy)),
    row(".set.to_list", 2..=2, Formula(collections::to_list)),
    row(".map.create", 1..=1, Formula(collections::create)),
    row(".map.put", 3..=3, Formula(collections::map_put)),
    row(".map.get", 3..=4, Formula(collections::map_get)),
    row(".map.remove", 3..=3, Formula(collections::map_remove)),
    row(".map.key", 2..=2, Formula(collections::map_key)),
    row(".map.value", 2..=2, Formula(collections::map_value)),
    row(".map.clear", 1..=1, Formula(collections::clear)),
    row(".map.copy", 2..=2, Formula(collections::copy)),
    row(".queue.create", 1..=2, Formula(collections::create)),
    row(".queue.add", 2..=2, Formula(collections::add)),
    row(".queue.add_all", 2..=2, Formula(collections::add_all)),
    row(".queue.head", 2..=2, Formula(collections::queue_head)),
    row(".queue.remove", 2..=2, Formula(collections::queue_remove)),
    row(".queue.clear", 1..=1, Formula(collections::clear)),
    row(".queue.copy", 2..=2, Formula(collections::copy)),
    row(".queue.to_list", 2..=2, Formula(collections::to_list)),
];
