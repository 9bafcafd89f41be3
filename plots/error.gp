# The worst error in each band of positions, with the bounds.
plot_height = 2.0
key_extra = proved > 0 ? 2 : 1
longest_extra = 14
x_title = 'position (upper end of band)'
y_title = 'worst error / length of pair'
load 'style.gp'

eval powers_of_two_x
eval powers_of_ten_y
stats data using 2:3 nooutput
set xrange [STATS_min_x / 2:STATS_max_x * 2]
set yrange [10**floor(log10(STATS_min_y * 0.9)):10 * STATS_max_y < * < 10]

plot for [s=1:series_count] data using 2:(of(s, $4)) with lines ls s lw 1 dt (1, 3) notitle, \
     for [s=1:series_count] data using 2:(of(s, $3)) with linespoints ls s \
         title series[s] at screen key_x(s), key_y(s), \
     keyentry with lines lc rgb '#555555' lw 1 dt (1, 3) \
         title 'derived bound' at screen key_x(series_count + 1), key_y(series_count + 1), \
     for [shown=1:(proved > 0)] proved with lines ls 101 lw 1 \
         title 'proved bound' at screen key_x(key_entries), key_y(key_entries)
