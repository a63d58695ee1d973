// The advanced anthill hands out the work, and spends the stores to suit what it hears.
//
// Its own beliefs:
//   field(X, Y, Kind, Units, Taken)   a field, and how many ants are on their way to it
//   assigned(Ant, X, Y, Kind, Time)   who is fetching a unit, and since when
//   scouting(Ant)                     who has been sent to look for fields
//   unsold(X, Y, Kind)                a new field that has not been auctioned
//   bid(Cost, Ant)                    a bid for the field that is on sale
//   unsafe(X, Y, Time)                where an ant has declined a fight
//   at_war                            an enemy has been seen
//
// The plans that keep these books are atomic, so that no other sees them half done.

!run.
!sell.
!tidy.

// A signal raises an event and leaves no belief behind. The receiver may have died.
+!signal(To, Message) <- .send(To, signal, Message).
-!signal(_, _).

/* Spending */

price(ant, F, W) :- new_ant_price(F, W).
price(attack, F, W) :- attack_upgrade_price(F, W).
price(armor, F, W) :- armor_upgrade_price(F, W).
affords(F, W) :- food(Food) & Food >= F & water(Water) & Water >= W.

// It keeps the arms in step with the army. After three minutes with no enemy it wants only workers.
wanted(ant) :- not at_war & actions.getGameTime(Now) & Now > 180000.
wanted(ant) :- army(Army) & attack(Attack) & armor(Armor) & Army < 5 + Attack + Armor.
wanted(armor) :- attack(Attack) & armor(Armor) & Armor <= Attack.
wanted(attack).

// The scarcer resource is the one that covers less of the next purchase.
scarcer(Kind) :- wanted(Thing) & price(Thing, F, W) & food(Food) & water(Water)
    & (Water * F < Food * W & Kind = water | Kind = food).

+enemy_seen <- +at_war.

+!run : wanted(Thing) & price(Thing, F, W) <- !buy(Thing, F, W); .wait(400); update_percepts; !run.
+!run <- update_percepts; !run.

+!buy(ant, F, W) : affords(F, W) <- new_agent.
+!buy(attack, F, W) : affords(F, W) <- upgrade_attack.
+!buy(armor, F, W) : affords(F, W) <- upgrade_armor.
// Water to spare goes on speed, while that costs less food than the army gains by it.
+!buy(_, _, Kept) : speed_upgrade_price(F, W) & affords(F, W + Kept) & army(Army) & F * 10 < Army
                  & speed(Speed) & speed_cap(Cap) & Speed < Cap
   <- upgrade_speed.
+!buy(_, _, _).

// Where armies are fixed, no ant is for sale.
-!buy(_, _, _).

/* What the ants report */

@emptied[atomic]
+seen(X, Y, Kind, 0)
   <- -field(X, Y, Kind, _, _);
      for (assigned(Ant, X, Y, Kind, _)) { !signal(Ant, cancel(X, Y, Kind)) };
      .abolish(assigned(_, X, Y, Kind, _)).
+seen(X, Y, Kind, Units) : field(X, Y, Kind, Units, _).
@changed[atomic]
+seen(X, Y, Kind, Units) : field(X, Y, Kind, Old, Taken)
   <- -field(X, Y, Kind, Old, Taken); +field(X, Y, Kind, Units, Taken).
@found[atomic]
+seen(X, Y, Kind, Units) <- +field(X, Y, Kind, Units, 0); +unsold(X, Y, Kind).

+danger(X, Y) : not near_danger(X, Y) & actions.getGameTime(Now) <- +unsafe(X, Y, Now).

/* Jobs */

near_danger(X, Y) :- unsafe(UX, UY, _) & (X - UX) * (X - UX) + (Y - UY) * (Y - UY) < 120 * 120.

// A job costs the walk there and home and the queue, and three times that if the other kind is scarcer.
option(AX, AY, Scarce, job(Cost, X, Y, Kind)) :-
    home(HX, HY) & (Kind = food | Kind = water) & (Kind == Scarce & Factor = 1 | Kind \== Scarce & Factor = 3)
    & field(X, Y, Kind, Units, Taken) & Taken < Units
    & Cost = Factor * (math.sqrt((X - AX) * (X - AX) + (Y - AY) * (Y - AY))
                     + math.sqrt((X - HX) * (X - HX) + (Y - HY) * (Y - HY)) + 100 + 25 * Taken).

// Testing for danger is slow, so only the best jobs are tested.
best_job(AX, AY, Scarce, X, Y, Kind) :-
    .findall(Job, option(AX, AY, Scarce, Job), Jobs) & .sort(Jobs, Sorted)
    & .member(job(_, X, Y, Kind), Sorted) & not near_danger(X, Y).

@hand_out[atomic]
+idle(AX, AY)[source(Ant)] : scarcer(Scarce)
   <- !release(Ant);
      if (best_job(AX, AY, Scarce, X, Y, Kind)) { !assign(Ant, X, Y, Kind) }
      else { actions.getRandomDirection(X, Y); +scouting(Ant); !signal(Ant, scout(X, Y)) }.

@assign[atomic]
+!assign(Ant, X, Y, Kind)
    : field(X, Y, Kind, Units, Taken) & Taken < Units & not assigned(Ant, _, _, _, _)
    & not actions.dead(Ant) & actions.getGameTime(Now)
   <- -field(X, Y, Kind, Units, Taken); +field(X, Y, Kind, Units, Taken + 1);
      +assigned(Ant, X, Y, Kind, Now); -scouting(Ant);
      !signal(Ant, fetch(X, Y, Kind)).
+!assign(_, _, _, _).

@release[atomic]
+!release(Ant) : assigned(Ant, X, Y, Kind, Time) & field(X, Y, Kind, Units, Taken)
   <- -assigned(Ant, X, Y, Kind, Time);
      -field(X, Y, Kind, Units, Taken); +field(X, Y, Kind, Units, Taken - 1).
+!release(_).

+released[source(Ant)] <- !release(Ant).
+lost(Ant) <- !release(Ant); -scouting(Ant).

// An assignment lapses after 30 seconds, and a warning after 8.
+!tidy : actions.getGameTime(Now)
   <- for (assigned(Ant, _, _, _, Time) & Now - Time >= 30000) { !release(Ant) };
      for (unsafe(X, Y, Time) & Now - Time >= 8000) { -unsafe(X, Y, Time) };
      .wait(1000);
      !tidy.

/* Auctions of new fields, one at a time */

+!sell : unsold(X, Y, Kind) <- -unsold(X, Y, Kind); !auction(X, Y, Kind); !sell.
+!sell <- .wait(unsold(_, _, _)); !sell.

// Only scouts bid, as the others will ask for a job soon enough.
// A large army has enough bidders close to the field, so the call's range shrinks with it.
+!auction(X, Y, Kind) : field(X, Y, Kind, Units, Taken) & Taken < Units & scouting(_) & army(Army)
   <- -+on_sale(X, Y);
      for (scouting(Ant)) { !signal(Ant, for_sale(X, Y, 100000000 / (Army + 1))) };
      .wait(150);
      .findall(bid(Cost, Ant), bid(Cost, Ant), Bids);
      .abolish(bid(_, _));
      .sort(Bids, Sorted);
      for (.member(bid(_, Winner), Sorted)) { !assign(Winner, X, Y, Kind) }.
+!auction(_, _, _).

+offer(X, Y, Cost, Ant) : on_sale(X, Y) <- +bid(Cost, Ant).
