# The reference's speed-up over each series: every cell, and their geometric mean.
plot_height = 0.125 * rows_count
key_extra = 2
right = 0.45
longest_extra = 14
x_title = speed_title
load 'style.gp'

stats [*:*][*:*] data using 3 nooutput
eval speed_axis('x', STATS_min < 0.8 ? STATS_min : 0.8, larger(STATS_max, 1.2))
set object rectangle from graph 0, graph 0 to first 1, graph 1 behind fc rgb '#EEEEEE' fs solid noborder
set arrow from 1, graph 0 to 1, graph 1 nohead lc rgb '#000000' lw 1

times(ratio) = sprintf(ratio < 0.1 ? '%.1g×' : ratio < 2 ? '%.2f×' : ratio < 10 ? '%.1f×' : '%.0f×', ratio)
edge = larger(STATS_max, 1.2) * 1.249
plot data using (of(0, $3)):2 with points lc rgb '#888888' pt 6 ps 0.55 * dot lw 0.7 \
         title 'one cell' at screen key_x(1), key_y(1), \
     data using (of(1, $3)):2 with points ls 1 pt 13 ps 1.5 * dot \
         title 'geometric mean' at screen key_x(2), key_y(2), \
     data using (of(1, edge)):2:(times($3)) with labels left offset 0.6, 0 notitle
