# The reference's speed-up over each series: every cell, and the geometric mean of each dtype.
plot_height = (0.09 + 0.04 * series_count) * rows_count
key_extra = 1
longest_extra = 'one cell'
right = 0.45
x_title = speed_title
load 'style.gp'

stats [*:*][*:*] data using 3 nooutput
high = larger(STATS_max, 1.2)
eval speed_axis('x', STATS_min < 0.8 ? STATS_min : 0.8, high)
set object rectangle from graph 0, graph 0 to first 1, graph 1 behind fc rgb '#EEEEEE' fs solid noborder
set arrow from 1, graph 0 to 1, graph 1 nohead lc rgb '#000000' lw 1

mean_of(kind, s) = strcol(4) eq kind ? of(s, $3) : NaN
dodged(s) = $2 + 0.75 * (s - 0.5 * (series_count + 1)) / series_count
times(ratio) = sprintf(ratio < 2 ? '%.2f×' : ratio < 10 ? '%.1f×' : '%.0f×', ratio)

plot for [s=1:series_count] data using (mean_of('cell', s)):(dodged(s)) \
         with points lc rgb '#999999' pt 7 ps 0.4 * dot notitle, \
     for [s=1:series_count] data using (mean_of('dtype', s)):(dodged(s)) with points ls s \
         title series[s] at screen key_x(s), key_y(s), \
     keyentry with points lc rgb '#999999' pt 7 ps 0.4 * dot \
         title 'one cell' at screen key_x(key_entries), key_y(key_entries), \
     data using (of(0, high * 1.249)):2:(times($3)) with labels left offset 0.6, 0 notitle
