//! Delayed and broadcast messages.

use ai_fsm::messages::Dispatcher;

fn drain(dispatcher: &mut Dispatcher<u8, char>) -> String {
    let messages = std::iter::from_fn(|| dispatcher.receive());
    Vec::from_iter(messages.map(|message| format!("{}{}", message.event, message.recipient)))
        .join(" ")
}

#[test]
fn messages_arrive_by_due_time_and_then_in_the_order_sent() {
    let mut dispatcher = Dispatcher::new();
    for agent in [3, 1, 2, 0] {
        dispatcher.subscribe(agent);
    }
    dispatcher.send(0, 9, 'c', 2.0).unwrap();
    dispatcher.broadcast(2, 'a', 1.0).unwrap();
    dispatcher.send(0, 1, 'b', 1.0).unwrap();
    let cancelled = dispatcher.send(0, 1, 'x', 1.0).unwrap();
    dispatcher.send(0, 3, 'y', 1.0).unwrap();
    assert!(dispatcher.cancel(cancelled) && !dispatcher.cancel(cancelled));
    dispatcher.remove(3);
    dispatcher.advance(0.75);
    assert_eq!(drain(&mut dispatcher), "");
    assert_eq!(Vec::from_iter(dispatcher.pending().iter().map(|p| p.event)), ['a', 'b', 'c']);
    dispatcher.advance(5.0);
    assert_eq!(dispatcher.receive().unwrap().recipient, 0);
    crate::check_fixture("dispatcher-v1", &dispatcher);
    assert_eq!(drain(&mut crate::reloaded(&dispatcher)), "a1 b1 c9");
    assert!(
        [-1.0, f32::NAN, f32::INFINITY]
            .iter()
            .all(|&delay| dispatcher.send(0, 0, 'z', delay).is_err())
    );
}

#[test]
fn an_immediate_reply_waits_for_the_next_tick_and_allocates_nothing() {
    let mut dispatcher = Dispatcher::new();
    dispatcher.send(0, 1, 'p', 0.0).unwrap();
    let work = || {
        for _ in 0..10 {
            dispatcher.advance(0.0);
            let message = dispatcher.receive().unwrap();
            dispatcher.send(message.recipient, message.sender, 'p', 0.0).unwrap();
            assert_eq!(dispatcher.receive(), None);
        }
    };
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}
