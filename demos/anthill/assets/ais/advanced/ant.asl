// The advanced ant takes its work from the anthill, and reports what it sees. Outmatched, it
// gathers a force before it attacks, or else declines the fight.
//
// Its own beliefs:
//   field(X, Y, Kind)           a field that it has reported
//   job(X, Y, Kind)             the field from which it is to fetch one unit
//   explore(X, Y)               where it is to look for fields
//   news                        it has learnt something, and should think again
//   at_war                      it has told the anthill of an enemy
//   leading                     it is gathering a force
//   bid(Cost, Ant, X, Y)        who has offered to join, and from where
//   recruit(Ant), ready(Ant)    who is in its force, and who has come
//   duty(Leader, Step, X, Y)    its part in a force: to rally at a place, or to charge it

// Distances are squared. It perceives within 75 units, so at 70 it is sure of what is there.
// Plain arithmetic is several times faster than a call of actions.calculateDistance.
distance(X, Y, D) :- pos(MyX, MyY) & D = (X - MyX) * (X - MyX) + (Y - MyY) * (Y - MyY).
in_sight(X, Y) :- pos(MyX, MyY) & (X - MyX) * (X - MyX) + (Y - MyY) * (Y - MyY) < 4900.

nearest_enemy(Enemy) :- .min(at(D, Name), enemy(X, Y, Name) & distance(X, Y, D), at(_, Enemy)).

!live.

// What matters most comes first. Each plan ends by taking up the goal again.
+!live : enemy(_, _, _) & not job(_, _, _) & not news  <- !fight; !live.
+!live : news                                          <- -news; !live.
+!live : job(X, Y, Kind) & is_interrupted              <- -job(X, Y, Kind); !report(released); !live.
+!live : duty(Leader, Step, X, Y)                      <- !serve(Leader, Step, X, Y); !live.
+!live : collected(_)                                  <- !deliver; !live.
+!live : job(X, Y, Kind)                               <- !gather(X, Y, Kind); !live.
+!live : explore(X, Y)                                 <- crawl(X, Y); !carry_on; -explore(X, Y); !live.
+!live : pos(X, Y)                                     <- !report(idle(X, Y)); .wait(news, 1000, _); !live.
+!live                                                 <- update_percepts; !live.

// A job ends when the unit is picked up, or when the ant has something more urgent to do.
is_interrupted :- collected(_) | enemy(_, _, _) | duty(_, _, _, _).

// Lets the body finish its task, unless something comes up.
+!carry_on : .my_name(Me) <- .wait(enemy(_, _, _) | news | actions.finishedMovement(Me)).

// A signal raises an event and leaves no belief behind. The receiver may have died.
+!signal(To, Message) <- .send(To, signal, Message).
-!signal(_, _).

+!report(Message) : anthill(Anthill) <- .send(Anthill, signal, Message).
-!report(_).

/* Working for the anthill */

// It reports each field once, and the amount of the one that it works on whenever that changes.
+resource(X, Y, Amount, Kind) : not field(X, Y, Kind)
   <- +field(X, Y, Kind); !report(seen(X, Y, Kind, Amount)).
+resource(X, Y, Amount, Kind) : job(X, Y, Kind) <- !report(seen(X, Y, Kind, Amount)).
-resource(X, Y, _, Kind) : in_sight(X, Y) & not resource(X, Y, _, Kind) <- !emptied(X, Y, Kind).

+!emptied(X, Y, Kind) <- -job(X, Y, Kind); -field(X, Y, Kind); !report(seen(X, Y, Kind, 0)).

+for_sale(X, Y, Range) : explore(_, _) & distance(X, Y, D) & D < Range & .my_name(Me)
   <- !report(offer(X, Y, D, Me)).

+fetch(X, Y, Kind)  <- -+job(X, Y, Kind); +news.
+scout(X, Y)        <- -+explore(X, Y); +news.
+cancel(X, Y, Kind) : job(X, Y, Kind) <- -job(X, Y, Kind); +news.

+!gather(X, Y, Kind) : resource(X, Y, _, Kind) <- collect(Kind); !carry_on.
+!gather(X, Y, Kind) : in_sight(X, Y)          <- !emptied(X, Y, Kind).
+!gather(X, Y, Kind) : .my_name(Me)
   <- crawl(X, Y);
      .wait(resource(X, Y, _, Kind) | enemy(_, _, _) | news | actions.finishedMovement(Me));
      if (actions.finishedMovement(Me)) { update_percepts }.

+!deliver <- unload; !carry_on.

// Its percepts were a moment old: the last unit is gone, or it has unloaded already.
-!gather(_, _, _) <- update_percepts.
-!deliver <- update_percepts.

/* Fighting */

// How many more ants its side needs, if it is to outnumber the enemies in sight.
shortfall(N) :-
    .count(enemy(_, _, _), Enemies) & .count(friend(_, _, _), Friends) & N = Enemies - Friends.

// Against equal numbers it stands if it is fit and has company, or if the enemy is no stronger.
stands(_) :- friend(_, _, _) & hp(Health) & Health > 50.
stands(Enemy) :- .my_name(Me) & actions.isWeaker(Enemy, Me).

// The anthill hears of its first enemy, and then knows that it needs arms.
+!fight : not at_war <- +at_war; !report(enemy_seen); !fight.
// On its way to a rally it joins no even fight. Having decided, it keeps to that for a moment.
+!fight : nearest_enemy(Enemy) & shortfall(N)
   <- if (N < 1 | N == 1 & not duty(_, rally, _, _) & stands(Enemy)) { !strike(Enemy) }
      else { !retreat(Enemy, N) };
      .wait(400).

// The enemy has just died, or slipped away.
-!fight <- update_percepts.

// Of the enemies in reach all pick the first by name, so that their blows fall on one.
+!strike(_) : .min(Name, enemy(X, Y, Name) & distance(X, Y, D) & D < 36 * 36, Enemy) <- attack(Enemy).
+!strike(Enemy) <- attack(Enemy).

+!retreat(Enemy, Wanted) : not leading & not duty(_, _, _, _) & enemy(X, Y, Enemy)
   <- +leading; !!lead(X, Y, Wanted); !evade(Enemy).
+!retreat(Enemy, _) <- !evade(Enemy).

// It runs to the rally, or else home, if the enemy is not in the way, and so lures a pursuer on.
refuge(X, Y) :- duty(_, rally, X, Y) | home(X, Y).
+!evade(Enemy) : refuge(X, Y) & not in_sight(X, Y) & pos(MyX, MyY) & enemy(EX, EY, Enemy)
               & actions.isCloser(EX, EY, MyX, MyY, X, Y)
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

// With enough bidders, all meet halfway between the leader and the farthest of those that it takes.
+!muster(Bids, Wanted, X, Y) : .length(Bids, Count) & Count >= Wanted & pos(MyX, MyY)
   <- +recruit(self);
      for (.range(I, 0, Wanted - 1) & .nth(I, Bids, bid(_, Ant, _, _))) { +recruit(Ant) };
      .nth(Wanted - 1, Bids, bid(_, _, FarX, FarY));
      !rally((MyX + FarX) / 2, (MyY + FarY) / 2, X, Y);
      .wait(not (recruit(Late) & not ready(Late)), 4000, _);
      if (.count(ready(_), Ready) & Ready > Wanted) { !command(order(charge, X, Y)) }
      else { !command(dismissed) };
      .abolish(recruit(_)); .abolish(ready(_)).
// With too few it declines, and the anthill keeps its workers away from there.
+!muster(_, _, X, Y) <- !report(danger(X, Y)); .wait(2000).

// A meeting place that is too near the enemy is moved out to where the enemy cannot see it.
+!rally(X, Y, EX, EY) : actions.calculateDistance(X, Y, EX, EY, D)
   <- Out = math.max(1, 160 / math.sqrt(D + 1));
      !command(order(rally, math.round(EX + (X - EX) * Out), math.round(EY + (Y - EY) * Out))).

+!command(Message) <- for (recruit(Ant)) { !signal(Ant, Message) }.

+joining(Cost, X, Y)[source(Ant)] <- +bid(Cost, Ant, X, Y).
+arrived[source(Ant)] : recruit(Ant) <- +ready(Ant).
+withdrawn[source(Ant)] <- -recruit(Ant); -ready(Ant).

/* Serving in a force */

// It bids if it is near, free and fit: the squared distance, and more if it has a load.
+call(X, Y)[source(Leader)]
    : not enemy(_, _, _) & not duty(_, _, _, _) & not leading & distance(X, Y, D) & D < 400 * 400
    & hp(Health) & Health > 30 & pos(MyX, MyY)
   <- if (collected(_)) { Cost = D + 200 * 200 } else { Cost = D };
      !signal(Leader, joining(Cost, MyX, MyY)).

+order(_, _, _)[source(Leader)] : duty(Other, _, _, _) & Other \== Leader
   <- !signal(Leader, withdrawn).
@obey[atomic]
+order(Step, X, Y)[source(Leader)] <- -+duty(Leader, Step, X, Y); +news.
+dismissed[source(Leader)] : duty(Leader, _, _, _) <- -duty(Leader, _, _, _); +news.

+!serve(Leader, Step, X, Y) : actions.dead(Leader) <- -duty(Leader, Step, X, Y).
+!serve(Leader, rally, X, Y) : in_sight(X, Y)
   <- !signal(Leader, arrived); .wait(news | enemy(_, _, _), 1000, _).
+!serve(_, rally, X, Y) <- crawl(X, Y); .wait(news | enemy(_, _, _) | in_sight(X, Y), 1000, _).
+!serve(Leader, charge, X, Y) <- crawl(X, Y); !carry_on; -duty(Leader, charge, X, Y).
