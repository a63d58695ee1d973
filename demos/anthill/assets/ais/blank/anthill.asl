// An anthill that buys nothing.
//
// It believes:   home(X, Y)  new_ant_price(Food, Water)  speed_cap(1.5)  update_rate(Ms)
// It perceives:  food(N)  water(N)  army(N)  attack(Level)  armor(Level)  speed(Multiplier)
//                attack_upgrade_price(Food, Water), and likewise armor_ and speed_
//                lost(Name), once, for each ant that has just died
// It can:        new_agent  upgrade_attack  upgrade_armor  upgrade_speed  update_percepts

!run.

+!run <- !buy; update_percepts; !run.

// Put your plans above this one.
+!buy.
