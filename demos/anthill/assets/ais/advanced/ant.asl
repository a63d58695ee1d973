// The advanced ant takes its work from the anthill, and reports what it sees. Outmatched, it gathers
// a force out of the enemy's sight before it attacks, or else declines the fight.
//
// Its own beliefs:
//   field(X, Y, Kind, Amount)   what it has reported
//   job(X, Y, Kind)             the field from which it is to fetch one unit
//   explore(X, Y)               where it is to look for fields
//   news                        it has learnt something, and should think again
//   leading                     it is gathering a force
//   bid(Cost, Ant, X, Y)        who has offered to join, and from where
//   recruit(Ant), ready(Ant)    who is in its force, and who has come
//   duty(Leader, Step, X, Y)    its part in a force: to rally at a place, or to charge it

// Distances are squared. It perceives within 75 units, so at 70 it is sure of what is there.
distance(X, Y, D) :- pos(MyX, MyY) & actions.calculateDistance(MyX, MyY, X, Y, D).
in_sight(X, Y) :- distance(X, Y, D) & D < 70 * 70.
busy :- not enemy(_, _, _) & not news & .my_name(Me) & not actions.finishedMovement(Me).

nearest_enemy(Enemy) :-
    .findall(at(D, Name), enemy(X, Y, Name) & distance(X, Y, D), Enemies)
    & .min(Enemies, at(_, Enemy)).

!live.

+!live <- -news; !act; !live.

// What matters most comes first.
+!act : enemy(_, _, _)            <- !give_back; !fight; update_percepts.
+!act : duty(Leader, Step, X, Y)  <- !give_back; !serve(Leader, Step, X, Y).
+!act : collected(_)              <- !give_back; unload; !carry_on.
+!act : job(X, Y, Kind)           <- !gather(X, Y, Kind).
+!act : explore(X, Y)             <- crawl(X, Y); !carry_on; -explore(X, Y).
+!act : pos(X, Y)                 <- !report(idle(X, Y)); .wait(news, 1000, _).
+!act                             <- update_percepts.

// Lets the body finish its task, unless something comes up.
+!carry_on <- update_percepts; while (busy) { update_percepts }.

// A signal raises an event and leaves no belief behind. The receiver may have died.
+!signal(To, Message) <- .send(To, signal, Message).
-!signal(_, _).

+!report(Message) : anthill(Anthill) <- !signal(Anthill, Message).

/* Working for the anthill */

+resource(X, Y, Amount, Kind) : not field(X, Y, Kind, Amount)
   <- -field(X, Y, Kind, _); +field(X, Y, Kind, Amount); !report(seen(X, Y, Kind, Amount)).
-resource(X, Y, _, Kind) : not resource(X, Y, _, Kind) & in_sight(X, Y) <- !emptied(X, Y, Kind).

+!emptied(X, Y, Kind) <- -job(X, Y, Kind); -field(X, Y, Kind, _); !report(seen(X, Y, Kind, 0)).

// Only explorers bid for a field. The others will ask for a job soon enough.
+for_sale(X, Y, Range) : explore(_, _) & distance(X, Y, D) & D < Range & .my_name(Me)
   <- !report(offer(X, Y, D, Me)).

+fetch(X, Y, Kind)  <- -+job(X, Y, Kind); +news.
+scout(X, Y)        <- -+explore(X, Y); +news.
+cancel(X, Y, Kind) : job(X, Y, Kind) <- -job(X, Y, Kind); +news.

// A job ends when the unit is picked up, or when the ant is interrupted.
+!give_back : job(X, Y, Kind) <- -job(X, Y, Kind); !report(released).
+!give_back.

+!gather(X, Y, Kind) : resource(X, Y, _, Kind) <- collect(Kind); !carry_on.
+!gather(X, Y, Kind) : in_sight(X, Y)          <- !emptied(X, Y, Kind).
+!gather(X, Y, _)
   <- crawl(X, Y); update_percepts;
      while (busy & not in_sight(X, Y)) { update_percepts }.

// Another ant took the last unit a moment ago.
-!gather(_, _, _) <- update_percepts.

/* Fighting */

// How many more ants its side needs, if it is to outnumber the enemies in sight.
shortfall(N) :-
    .count(enemy(_, _, _), Enemies) & .count(friend(_, _, _), Friends) & N = Enemies - Friends.

// It takes on equal numbers if it has company, and a lone enemy that is no stronger.
can_win(_) :- shortfall(N) & (N < 1 | N == 1 & friend(_, _, _)).
can_win(Enemy) :- shortfall(1) & .my_name(Me) & actions.isWeaker(Enemy, Me).

// The anthill hears of its first enemy, and then knows that it needs arms.
+!fight : not at_war <- +at_war; !report(enemy_seen); !fight.
+!fight : nearest_enemy(Enemy) & can_win(Enemy) <- attack(Enemy).
+!fight : nearest_enemy(Enemy) & enemy(X, Y, Enemy) & shortfall(Wanted)
   <- if (not leading & not duty(_, _, _, _)) { +leading; !!lead(X, Y, Wanted) };
      !evade(Enemy).

// The enemy has just died, or slipped away.
-!fight.

// It runs to the rally if the enemy is not in the way, which leads a pursuer into a trap.
+!evade(Enemy) : duty(_, rally, X, Y) & not in_sight(X, Y) & pos(MyX, MyY) & enemy(EX, EY, Enemy)
               & actions.isCloser(X, Y, MyX, MyY, EX, EY)
   <- crawl(X, Y).
+!evade(Enemy) : .my_name(Me) <- actions.getEscapeDirection(Me, Enemy, X, Y); crawl(X, Y).

/* Leading a force against the enemy at X, Y */

+!lead(X, Y, Wanted)
   <- actions.teamBroadcast(signal, call(X, Y));
      .wait(150);
      .findall(bid(Cost, Ant, BX, BY), bid(Cost, Ant, BX, BY), Bids);
      .abolish(bid(_, _, _, _));
      .sort(Bids, Sorted);
      !muster(Sorted, Wanted, X, Y);
      -leading.

// With enough bidders, all meet halfway between the leader and the dearest of those that it takes.
+!muster(Bids, Wanted, X, Y) : .length(Bids, Count) & Count >= Wanted & .my_name(Me) & pos(MyX, MyY)
   <- +recruit(Me);
      for (.range(I, 0, Wanted - 1) & .nth(I, Bids, bid(_, Ant, _, _))) { +recruit(Ant) };
      .nth(Wanted - 1, Bids, bid(_, _, FarX, FarY));
      !command(order(rally, (MyX + FarX) / 2, (MyY + FarY) / 2));
      .wait(not (recruit(Late) & not ready(Late)), 4000, _);
      if (.count(ready(_), Ready) & Ready > Wanted) { !command(order(charge, X, Y)) }
      else { !command(dismissed) };
      .abolish(recruit(_)); .abolish(ready(_)).
// With too few it declines, and the anthill keeps its workers away from there.
+!muster(_, _, X, Y) <- !report(danger(X, Y)); .wait(2000).

+!command(Message) <- for (recruit(Ant)) { !signal(Ant, Message) }.

+joining(Cost, X, Y)[source(Ant)] <- +bid(Cost, Ant, X, Y).
+arrived[source(Ant)] : recruit(Ant) <- +ready(Ant).
+withdrawn[source(Ant)] <- -recruit(Ant); -ready(Ant).

/* Serving in a force */

// It bids if it is near, free and fit: the squared distance, and more if it has a load.
+call(X, Y)[source(Leader)]
    : distance(X, Y, D) & D < 400 * 400 & not duty(_, _, _, _) & not leading & not enemy(_, _, _)
    & hp(Health) & Health > 30 & pos(MyX, MyY)
   <- if (collected(_)) { Cost = D + 200 * 200 } else { Cost = D };
      !signal(Leader, joining(Cost, MyX, MyY)).

+order(_, _, _)[source(Leader)] : duty(Other, _, _, _) & Other \== Leader <- !signal(Leader, withdrawn).
@obey[atomic]
+order(Step, X, Y)[source(Leader)] <- -+duty(Leader, Step, X, Y); +news.
+dismissed[source(Leader)] : duty(Leader, _, _, _) <- -duty(Leader, _, _, _); +news.

+!serve(Leader, Step, X, Y) : actions.dead(Leader) <- -duty(Leader, Step, X, Y).
+!serve(Leader, rally, X, Y) : in_sight(X, Y) <- !signal(Leader, arrived); crawl(X, Y); update_percepts.
+!serve(_, rally, X, Y) <- crawl(X, Y); update_percepts.
+!serve(Leader, charge, X, Y) <- crawl(X, Y); !carry_on; -duty(Leader, charge, X, Y).
