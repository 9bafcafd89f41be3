# The worst error in each band of positions, with the bounds.
plot_height = 2.0
key_extra = proved > 0 ? 2 : 1
longest_extra = 'derived bound'
x_title = 'position (upper end of band)'
y_title = 'worst error / length of pair'
load 'style.gp'

stats data using 2 name 'POSITION' nooutput
stats data using 3 name 'ERROR' nooutput
eval position_axis(POSITION_min, POSITION_max)
eval error_axis(ERROR_min, larger(ERROR_max, highest_bound))

plot for [s=1:series_count] data using 2:(of(s, $4)) with lines ls s lw 1.2 dt (2, 3) notitle, \
     for [s=1:series_count] data using 2:(of(s, $3)) with linespoints ls s \
         title series[s] at screen key_x(s), key_y(s), \
     keyentry with lines lc rgb '#555555' lw 1.2 dt (2, 3) \
         title 'derived bound' at screen key_x(series_count + 1), key_y(series_count + 1), \
     for [shown=1:(proved > 0)] proved with lines ls 101 lw 1 \
         title 'proved bound' at screen key_x(key_entries), key_y(key_entries)
